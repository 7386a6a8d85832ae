#include <gmock/gmock.h>

#include <cmath>

#include "robsid/errors.hpp"
#include "robsid/fit.hpp"
#include "robsid/predict.hpp"
#include "robsid/validate.hpp"
#include "support/hidden_plant.hpp"

namespace robsid {
namespace {

Matrix innovations_of(const Model& model, const Dataset& log) {
  return disturbances({.model = model, .dataset = log});
}

Matrix predicted(const Model& model, const Dataset& log, std::optional<Index> horizon = {}) {
  const Signals signals = predict(model, log, {.horizon = horizon});
  Matrix table(signals.rows(), signals.cols());
  for (Index col = 0; col < table.cols(); ++col) {
    std::copy_n(signals.column(col).begin(), table.rows(), table.col(col).begin());
  }
  return table;
}

/// The largest difference from the row `first` on. A NaN must meet a NaN.
double gap(const Matrix& a, const Matrix& b, Index first) {
  double largest = 0;
  for (Index k = first * a.cols(); k < a.size(); ++k) {
    if (std::isnan(a.data()[k]) != std::isnan(b.data()[k])) return INFINITY;
    largest = std::fmax(largest, std::abs(a.data()[k] - b.data()[k]));
  }
  return largest;
}

/// The Kalman filter as textbooks write it, for process noise that is correlated with the sensors'.
Matrix textbook_innovations(const Model& model, const PlantLog& log) {
  const Index n = model.A.rows();
  const Matrix cross = times(model.K, model.noise_covariance);
  Matrix covariance = 1e6 * Matrix::Identity(n, n);
  Vector state = Vector::Zero(n);
  Vector delayed(log.u.cols());
  Matrix innovations(log.x.rows(), log.x.cols());
  for (Index row = 0; row < log.x.rows(); ++row) {
    for (Index k = 0; k < delayed.size(); ++k) {
      delayed[k] = log.u(std::max<Index>(row - model.structure.delay[k], 0), k);
    }
    Vector miss = log.x.row(row).transpose() - times(model.C, state) - model.output_offset;
    if (model.structure.direct) miss -= times(model.D, delayed);
    innovations.row(row) = miss;
    Matrix noise = model.noise_covariance;
    for (Index k = 0; k < miss.size(); ++k) {
      if (std::isnan(miss[k])) std::tie(miss[k], noise(k, k)) = std::pair(0, 1e30);
    }
    const Matrix seen = times_transposed(covariance, model.C);
    const Matrix pull = times(model.A, seen) + cross;
    const Matrix gain = times(pull, inverse(times(model.C, seen) + noise));
    state = times(model.A, state) + times(model.B, delayed) + model.offset + times(gain, miss);
    covariance = times_transposed(times(model.A, covariance), model.A) +
                 times_transposed(cross, model.K) - times_transposed(gain, pull);
    covariance = (covariance + covariance.transpose()).eval() / 2;
  }
  return innovations;
}

PlantLog run_quietly(const Model& model, Index rows) {
  return run_plant(model, rows, [](Index, Vector&, Vector& innovation) { innovation.setZero(); });
}

TEST(StateSpacePredictor, IsTheKalmanFilterWhateverCellsAreMissing) {
  const Model model = hidden_plant();
  PlantLog log = run_plant(model, 600);
  // The steady gain takes over with a few hundredths of the noise to go.
  EXPECT_LT(gap(innovations_of(model, log.dataset()), textbook_innovations(model, log), 4), 0.01);
  Random random(2, RandomStream::kTimes);
  for (double& value : log.x.reshaped()) value = random.below(2) == 0 ? NAN : value;
  log.x.middleRows(200, 60).setConstant(NAN);
  EXPECT_LT(gap(innovations_of(model, log.dataset()), textbook_innovations(model, log), 20), 1e-4);
}

TEST(StateSpacePredictor, FollowsPlantsThatDoNotForget) {
  for (const double pole : {1.0, 1.02}) {
    Model model = slow_plant();
    model.A(0, 0) = pole;
    const PlantLog log = run_plant(model, 900);
    EXPECT_LT(gap(innovations_of(model, log.dataset()), textbook_innovations(model, log), 10), 0.02)
        << pole;
  }
}

TEST(StateSpacePredictor, IsIndifferentToUnitsZeroPointsAndTheBasis) {
  const Model model = hidden_plant();
  PlantLog log = run_plant(model, 300);
  log.x(100, 0) += 50;
  log.x.col(1).segment(150, 20).setConstant(NAN);
  const Matrix basis{{1e-9, 2e-9, 0}, {0, 1, 1}, {1e7, 0, 3e7}};
  const Matrix units{{1e-6, 0}, {0, -1e5}};
  const Vector zeros{{0.3, 4e9}};
  Model other = model;
  other.A = times(basis, times(model.A, inverse(basis)));
  other.B = times(basis, model.B);
  other.offset = times(basis, model.offset);
  other.C = times(units, times(model.C, inverse(basis)));
  other.D = times(units, model.D);
  other.output_offset = times(units, model.output_offset) + zeros;
  other.K = times(basis, times(model.K, inverse(units)));
  other.noise_covariance = times(units, times(model.noise_covariance, units));
  const Matrix x = (log.x * units.diagonal().asDiagonal()).rowwise() + zeros.transpose();
  for (const std::optional<Index> horizon : {std::optional<Index>(), {1}, {7}}) {
    const Matrix moved = predicted(other, make_dataset(x, log.u), horizon);
    const Matrix back =
        (moved.rowwise() - zeros.transpose()) * units.diagonal().cwiseInverse().asDiagonal();
    EXPECT_LT(gap(back, predicted(model, log.dataset(), horizon), 0), 1e-5);
  }
}

TEST(StateSpacePredictor, CopesWithModesThatAllButCancel) {
  const Model model =
      make_model(Matrix{{0.9, 0, 0}, {0, 0.9 + 1e-7, 0}, {0, 0, 0.5}}, Matrix{{1e6}, {1e6}, {1}},
                 {.C = Matrix{{1, -1, 0}}, .noise_covariance = Matrix{{0.01}}});
  const PlantLog log = run_plant(model, 400);
  EXPECT_LT(gap(predicted(model, log.dataset(), 1), log.clean, 50), 0.05);
  EXPECT_LT(gap(predicted(model, log.dataset()), log.clean, 50), 0.05);
}

TEST(StateSpacePredictor, LetsNoBadReadingRingOn) {
  const Model model = hidden_plant();
  for (const double size : {5.0, 1e4, 1e300}) {
    PlantLog log = run_plant(model, 200);
    log.x(100, 0) = NAN;
    const Matrix without = innovations_of(model, log.dataset());
    log.x(100, 0) = log.clean(100, 0) + size;
    EXPECT_LT(gap(innovations_of(model, log.dataset()), without, 101), 0.05) << size;
  }
}

TEST(StateSpacePredictor, RecoversFromABadFirstReadingAndFromAPush) {
  const Model model = slow_plant();
  for (const double size : {3.0, 1e9}) {
    PlantLog log = run_plant(model, 200, [&](Index row, Vector& state, Vector&) {
      if (row == 100) state[0] += size;
    });
    log.x(0, 0) += size;
    Matrix misses = innovations_of(model, log.dataset());
    EXPECT_NEAR(misses(100, 0), size, 0.5);
    misses.middleRows(100, 3).setZero();
    EXPECT_LT(misses.bottomRows(190).cwiseAbs().maxCoeff(), 0.6) << size;
  }
}

TEST(StateSpacePredictor, HoldsAMissingInput) {
  const Model model = hidden_plant();
  PlantLog log = run_plant(model, 200);
  const Matrix whole = predicted(model, log.dataset());
  Index row = 100;
  while (log.u(row, 1) != log.u(row - 1, 1)) ++row;
  log.u(row, 1) = NAN;
  EXPECT_LT(gap(predicted(model, log.dataset()), whole, 0), 1e-12);
  EXPECT_LT(innovations_of(model, log.dataset()).bottomRows(190).cwiseAbs().maxCoeff(), 1);
}

TEST(StateSpacePredictor, IsExactWithoutNoise) {
  Model model = hidden_plant();
  const PlantLog log = run_quietly(model, 200);
  for (const double scale : {1.0, 1e-22}) {
    model.noise_covariance *= scale;
    EXPECT_LT(gap(predicted(model, log.dataset()), log.x, 4), 1e-8) << scale;
    EXPECT_LT(gap(predicted(model, log.dataset(), 1), log.x, 20), 1e-8) << scale;
    EXPECT_LT(gap(predicted(model, log.dataset(), 12), log.x, 32), 1e-8) << scale;
  }
  Matrix first_rows = log.x;
  first_rows.bottomRows(197).setConstant(NAN);
  EXPECT_LT(gap(predicted(model, make_dataset(first_rows, log.u)), log.x, 4), 1e-8);
}

TEST(StateSpacePredictor, LooksNoLaterThanItsHorizon) {
  const Model model = hidden_plant();
  PlantLog log = run_plant(model, 100);
  const Matrix before = predicted(model, log.dataset(), 5);
  log.x(60, 0) += 0.1;
  const Matrix after = predicted(model, log.dataset(), 5);
  EXPECT_EQ(gap(after.topRows(65), before.topRows(65), 0), 0);
  EXPECT_GT(gap(after.topRows(66), before.topRows(66), 0), 1e-3);
}

TEST(StateSpacePredictor, StartsAFreeRunWithLittleOfTheSensorsNoise) {
  Model model = slow_plant();
  model.A = Matrix{{0.998, 0.002}, {0, 0.997}};
  PlantLog log = run_plant(model, 6'000);
  log.x(0, 0) = log.x(7, 0) = -999;
  const Matrix errors = (predicted(model, log.dataset()) - log.clean).bottomRows(5'999);
  EXPECT_LT(errors.norm() / std::sqrt(5'999), 0.05);
  const Validation later = validate(model, log.dataset(), {.first_row = 3'000});
  EXPECT_EQ(later.fits.back().rows, 3'000);
  EXPECT_NEAR(later.fits.back().rmse[0], 0.1, 0.005);
}

TEST(StateSpacePredictor, PredictsALogThatIsFarNoisierThanItsModelSays) {
  Model model = slow_plant();
  const Dataset log = run_plant(model, 500).dataset();
  model.noise_covariance /= 1e6;
  const PredictionFit one_step = validate(model, log).fits[0];
  EXPECT_GT(one_step.rows, 460);
  EXPECT_LT(one_step.rmse[0], 0.5);
}

TEST(StateSpacePredictor, StartsAgainAfterAGap) {
  const Model model = hidden_plant();
  const PlantLog first = run_plant(model, 150);
  const PlantLog second = run_plant(model, 100, {}, 2);
  Matrix x(250, 2);
  Matrix u(250, 2);
  x << first.x, second.x;
  u << first.u, second.u;
  Dataset log = make_dataset(x, u);
  log.time.gaps = {150};
  for (const std::optional<Index> horizon : {std::optional<Index>(), {3}}) {
    EXPECT_EQ(gap(predicted(model, log, horizon).bottomRows(100),
                  predicted(model, second.dataset(), horizon), 0),
              0);
  }
}

TEST(StateSpacePredictor, RespondsFromAStateOrFromRest) {
  Model model = hidden_plant();
  const PlantLog log = run_quietly(model, 50);
  EXPECT_LT(gap(respond(model, log.u, {.state = Vector{{1, 2, 3}}}), log.x, 0), 1e-10);
  const Matrix still = respond(model, Matrix(Matrix::Ones(30, 2)));
  EXPECT_LT(gap(still, still.row(0).replicate(30, 1), 0), 1e-10);
  EXPECT_THROW(respond(model, log.u, {.state = Vector::Ones(2)}), InputError);
  model.A(2, 2) = 1;
  EXPECT_THROW(respond(model, log.u), InputError);
}

}  // namespace
}  // namespace robsid
