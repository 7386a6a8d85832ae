#include "kernels/kernels.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <utility>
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

TEST_P(KernelTest, SectionsMatchPlainLoopsForAnyNumberOfFilters) {
  constexpr Size kWidth = 3 * kWidthStep;
  for (Size count = 1; count <= 18; ++count) {
    const auto in = draw(2 * count * kBlock);
    const auto values = draw(4 * count);
    std::vector<double> out(in.size());
    std::vector<SectionFilter> filters;
    for (Size k = 0; k < count; ++k) {
      const Size at = 2 * k * kBlock;
      filters.push_back({.in = {&in[at], &in[at + kBlock]},
                         .out = {&out[at], &out[at + kBlock]},
                         .keep = 0.3 * values[4 * k],
                         .beta = 0.2 + 0.1 * values[4 * k + 1],
                         .state = {values[4 * k + 2], values[4 * k + 3]}});
    }
    auto plain = filters;
    GetParam()->run_sections(filters.data(), count, kWidth);
    for (Size k = 0; k < count; ++k) {
      auto& [drive, states, keep, beta, x] = plain[k];
      for (Size t = 0; t < kWidth; ++t) {
        ASSERT_NEAR(states[0][t], x[0], 1e-12);
        ASSERT_NEAR(states[1][t], x[1], 1e-12);
        const double first = x[0];
        x[0] = keep * first + x[1] + drive[0][t];
        x[1] += drive[1][t] - beta * first;
      }
      EXPECT_NEAR(filters[k].state[0], x[0], 1e-12);
      EXPECT_NEAR(filters[k].state[1], x[1], 1e-12);
    }
  }
}

TEST_P(KernelTest, CascadeMatchesItsDifferenceEquationsAcrossCalls) {
  constexpr Size kStages = 5;
  constexpr Size kFirst = 13;
  constexpr Size kWidth = 37;
  const auto poles = draw(kStages);
  auto gains = poles;
  for (double& gain : gains) gain = std::sqrt(1 - gain * gain);
  auto line = draw(kWidth);
  std::vector<double> states(kStages);
  std::vector<double> out(kStages * kBlock);
  GetParam()->all_pass_cascade(out.data(), line.data(), poles.data(), gains.data(), states.data(),
                               kStages, kFirst);
  GetParam()->all_pass_cascade(&out[kFirst], &line[kFirst], poles.data(), gains.data(),
                               states.data(), kStages, kWidth - kFirst);
  // A stage shows gain / (z - pole) of its line, and passes on (1 - pole z) / (z - pole).
  for (Size k = 0; k < kStages; ++k) {
    double shown = 0;
    double passed = 0;
    double before = 0;
    for (Size t = 0; t < kWidth; ++t) {
      shown = poles[k] * shown + gains[k] * before;
      ASSERT_NEAR(out[k * kBlock + t], shown, 1e-13);
      passed = poles[k] * (passed - line[t]) + before;
      before = std::exchange(line[t], passed);
    }
  }
}

TEST_P(KernelTest, StudentMatchesPlainLoops) {
  constexpr Size kWidth = 4 * kWidthStep;
  constexpr double kVariance = 0.09;
  constexpr double kFreedom = 4;
  auto residuals = draw(kWidth);
  residuals[7] = 1e4;
  auto seen = draw(kWidth);
  for (double& cell : seen) cell = cell > -0.5 ? 1 : 0;
  seen[7] = 1;
  std::vector<double> weights(kWidth);
  const StudentSums sums = GetParam()->student(weights.data(), residuals.data(), seen.data(),
                                               kVariance, kFreedom, kWidth);
  StudentSums plain;
  for (Size t = 0; t < kWidth; ++t) {
    const double square = residuals[t] * residuals[t];
    const double weight = seen[t] * (kFreedom + 1) / (kFreedom + square / kVariance);
    ASSERT_NEAR(weights[t], weight, 1e-14);
    plain.loss += seen[t] * (kFreedom + 1) * std::log1p(square / (kVariance * kFreedom));
    plain.weights += weight;
    plain.squares += weight * square;
  }
  EXPECT_NEAR(sums.loss, plain.loss, 1e-11);
  EXPECT_NEAR(sums.weights, plain.weights, 1e-12);
  EXPECT_NEAR(sums.squares, plain.squares, 1e-12);
}

INSTANTIATE_TEST_SUITE_P(InstructionSets, KernelTest,
                         testing::Values(&baseline::kKernels, &kernels()));

}  // namespace
}  // namespace robsid
