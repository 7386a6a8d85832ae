#include "identify/stability.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "core/linalg.hpp"
#include "support/random_records.hpp"

namespace robsid {
namespace {

/// A fit of x[t+1] = pole x[t] + 0.1 + noise beside a quick second state, which reads in `unit`.
Model fitted_drift(double pole, std::uint64_t seed, double unit = 1) {
  Random random(seed, RandomStream::kNoise);
  Matrix x = gaussian_matrix(random, 150, 2);
  for (Index row = 1; row < x.rows(); ++row) {
    x(row, 0) += pole * x(row - 1, 0) + 0.1;
    x(row, 1) += 0.5 * x(row - 1, 1) + 0.2 * x(row - 1, 0);
  }
  x.col(1) *= unit;
  return fit(make_dataset(x), {.lags = 1}).model;
}

TEST(Stability, TheOutermostPoleMovesAsItsGradientSays) {
  Random random(4, RandomStream::kNoise);
  for (int trial = 0; trial < 10; ++trial) {
    const Matrix a = gaussian_matrix(random, 4, 4);
    const Matrix change = 1e-7 * gaussian_matrix(random, 4, 4);
    const OutermostPole pole = pole_beyond(a, 0.01).value();
    EXPECT_NEAR(pole_beyond(a + change, 0.01).value().modulus - pole.modulus,
                pole.gradient.cwiseProduct(change).sum(), 1e-11);
    EXPECT_FALSE(pole_beyond(a, 1.001 * pole.modulus));
  }
}

TEST(Stability, AStableModelStaysAsItIs) {
  Model model = fitted_drift(0.8, 1);
  const Matrix before = model.A;
  EXPECT_EQ(stabilise(model, 3), 0);
  EXPECT_EQ(model.A, before);
}

TEST(Stability, AModelMovesToTheCircleOnlyWithinItsAllowance) {
  Model model = fitted_drift(1.03, 2);
  const Matrix before = model.A;
  ASSERT_TRUE(is_unstable(model));
  EXPECT_FALSE(stabilise(model, 3));
  EXPECT_EQ(model.A, before);
  const double errors = stabilise(model, HUGE_VAL).value();
  EXPECT_GT(errors, 3);
  EXPECT_FALSE(is_unstable(model));
  EXPECT_TRUE(pole_beyond(model.A, 0.99));
  Model in_other_units = fitted_drift(1.03, 2, 1e6);
  EXPECT_NEAR(stabilise(in_other_units, HUGE_VAL).value(), errors, 1e-6 * errors);
}

}  // namespace
}  // namespace robsid
