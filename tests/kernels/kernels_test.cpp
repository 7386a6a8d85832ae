#include "kernels/kernels.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

namespace robsid {
namespace {

class KernelTest : public testing::TestWithParam<const Kernels*> {
 protected:
  std::vector<double> draw(Size count) {
    std::vector<double> values(count);
    for (double& value : values) value = std::uniform_real_distribution<>(-1, 1)(random_);
    return values;
  }

 private:
  std::mt19937 random_{1};
};

TEST_P(KernelTest, ProductsMatchPlainLoopsForEveryTileShape) {
  constexpr Size kIns = 7;
  for (Size outs = 1; outs <= 14; ++outs) {
    const Size width = kWidthStep * (1 + outs % 5);
    const auto coef = draw(outs * kIns);
    const auto in = draw(kIns * kBlock);
    const auto base = draw(outs * kBlock);
    auto product = base;
    auto residual = base;
    GetParam()->multiply(product.data(), coef.data(), outs, in.data(), kIns, width);
    GetParam()->residual(residual.data(), residual.data(), coef.data(), outs, in.data(), kIns,
                         width);
    for (Size at = 0; at < outs * kBlock; ++at) {
      double sum = 0;
      for (Size k = 0; k < kIns; ++k)
        sum += coef[at / kBlock * kIns + k] * in[k * kBlock + at % kBlock];
      const bool inside = at % kBlock < width;
      ASSERT_NEAR(product[at], inside ? sum : base[at], 1e-14);
      ASSERT_NEAR(residual[at], inside ? base[at] - sum : base[at], 1e-14);
    }
  }
}

TEST_P(KernelTest, TriangularProductMatchesTheFullOne) {
  constexpr Size kLines = 17;
  auto coef = draw(kLines * kLines);
  for (Size at = 0; at < kLines * kLines; ++at) coef[at] *= at % kLines <= at / kLines ? 1 : 0;
  const auto in = draw(kLines * kBlock);
  auto full = in;
  auto lower = in;
  GetParam()->multiply(full.data(), coef.data(), kLines, in.data(), kLines, kBlock);
  GetParam()->multiply_lower(lower.data(), coef.data(), in.data(), kLines, kBlock);
  EXPECT_EQ(full, lower);
}

TEST_P(KernelTest, VectorProductMatchesPlainLoops) {
  for (Size ins = 0; ins <= 5; ++ins) {
    const auto factors = draw(ins * kOutputGroup);
    const auto in = draw(ins);
    auto out = draw(kOutputGroup);
    GetParam()->vector_product(out.data(), factors.data(), in.data(), ins);
    for (Size j = 0; j < kOutputGroup; ++j) {
      double sum = 0;
      for (Size k = 0; k < ins; ++k) sum += in[k] * factors[k * kOutputGroup + j];
      EXPECT_NEAR(out[j], sum, 1e-14);
    }
  }
}

TEST_P(KernelTest, SmallProductMatchesPlainLoopsWhereTilesOverlap) {
  constexpr Size kDepth = 3;
  for (const Size rows : {5, 6, 11}) {
    const Size cols = 16 - rows;
    const auto a = draw(rows * kDepth);
    const auto b = draw(kDepth * cols);
    std::vector<double> product(rows * cols);
    GetParam()->small_product(product.data(), a.data(), b.data(), rows, kDepth, cols);
    for (Size at = 0; at < rows * cols; ++at) {
      double sum = 0;
      for (Size k = 0; k < kDepth; ++k) sum += a[at / cols * kDepth + k] * b[k * cols + at % cols];
      ASSERT_NEAR(product[at], sum, 1e-15);
    }
  }
}

TEST_P(KernelTest, CrossAndGramMatchPlainLoops) {
  constexpr Size kWidth = 2 * kWidthStep;
  for (const Size lines : {1, 2, 3, 4, 5, 6, 7, 9, 13, 200}) {
    const auto a = draw(lines * kBlock);
    const auto b = draw(lines * kBlock);
    std::vector<double> cross(lines * lines, 1);
    auto gram = cross;
    GetParam()->cross(cross.data(), a.data(), lines, b.data(), lines, kWidth);
    GetParam()->gram(gram.data(), a.data(), b.data(), lines, kWidth);
    for (Size at = 0; at < lines * lines; ++at) {
      double sum = 1;
      for (Size t = 0; t < kWidth; ++t)
        sum += a[at / lines * kBlock + t] * b[at % lines * kBlock + t];
      ASSERT_NEAR(cross[at], sum, 1e-13);
      ASSERT_NEAR(at % lines <= at / lines ? gram[at] : sum, sum, 1e-13);
    }
  }
}

TEST_P(KernelTest, StepwiseKernelsMatchPlainLoops) {
  const auto panel = draw(2 * kBlock);
  std::vector<double> squares(kBlock);
  std::vector<double> weights(kBlock);
  auto scaled = panel;
  GetParam()->dots(squares.data(), panel.data(), panel.data(), 2, kBlock);
  const NormSums sums = GetParam()->reweigh(weights.data(), squares.data(), 0.5, kBlock - 3);
  GetParam()->add_scaled(scaled.data(), panel.data(), 2, weights.data(), kBlock);
  double norms = 0;
  for (Size t = 0; t < kBlock - 3; ++t) {
    const double norm = std::hypot(panel[t], panel[kBlock + t]);
    norms += norm;
    ASSERT_NEAR(scaled[kBlock + t], panel[kBlock + t] * (1 + 1 / std::hypot(norm, 0.5)), 1e-14);
  }
  EXPECT_NEAR(sums.norms, norms, 1e-12);
  EXPECT_NEAR(sums.smoothed - sums.aligned, 0.25 * sums.weights, 1e-12);
}

INSTANTIATE_TEST_SUITE_P(InstructionSets, KernelTest,
                         testing::Values(&baseline::kKernels, &kernels()));

}  // namespace
}  // namespace robsid
