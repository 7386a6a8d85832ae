#include <gmock/gmock.h>

#include <cmath>

#include "core/steps.hpp"
#include "robsid/errors.hpp"
#include "robsid/fit.hpp"
#include "robsid/predict.hpp"
#include "robsid/score.hpp"
#include "simulate/random.hpp"

namespace robsid {
namespace {

/// x[t] = 1.2 x[t-1] - 0.4 x[t-2] + 0.5 u1[t-1] - 0.3 u2[t-3] + 0.8 u1[t] + 0.2 u2[t-2] + 1
Model direct_plant() {
  return make_model(
      Matrix{{1.2, -0.4}}, Matrix{{0.5, -0.3}},
      {.offset = Vector::Ones(1), .input_lags = 1, .delay = {0, 2}, .D = Matrix{{0.8, 0.2}}});
}

const FitOptions kDirect{.lags = 2, .input_lags = 1, .delay = {0, 2}, .direct = Choice::kYes};

struct DirectLog {
  DirectLog(Index rows, double noise, double sensor_noise = 0)
      : x(Matrix::Zero(rows, 1)), u(rows, 2) {
    Random random(5, RandomStream::kNoise);
    for (double& value : u.reshaped()) value = random.gaussian();
    for (Index t = 3; t < rows; ++t) {
      x(t, 0) = 1.2 * x(t - 1, 0) - 0.4 * x(t - 2, 0) + 0.5 * u(t - 1, 0) - 0.3 * u(t - 3, 1) +
                0.8 * u(t, 0) + 0.2 * u(t - 2, 1) + 1 + noise * random.gaussian();
    }
    for (double& value : x.reshaped()) value += sensor_noise * random.gaussian();
  }

  Matrix x;
  Matrix u;
};

double error_of(const Fit& fit) {
  return (coefficients(fit.model) - coefficients(direct_plant())).cwiseAbs().maxCoeff();
}

TEST(DirectTerm, IsFittedByEveryMethod) {
  const DirectLog log(800, 0.01);
  for (const Method method :
       {Method::kAuto, Method::kSumOfNorms, Method::kL1, Method::kLeastSquares}) {
    FitOptions options = kDirect;
    options.method = method;
    const Fit found = assess(fit(make_dataset(log.x, log.u), options));
    EXPECT_LT(error_of(found), 0.005) << to_string(method);
    EXPECT_LT(score(found.model, found.dataset).alarms.count(), 5);
    options.constraints.D = Matrix{{NAN, 0.201}};
    const Fit held = fit(found.dataset, options);
    EXPECT_DOUBLE_EQ(held.model.D(0, 1), 0.201);
    EXPECT_LT(error_of(held), 0.005);
    options.direct = Choice::kNo;
    EXPECT_THROW(fit(found.dataset, options), InputError);
  }
  // With white inputs of unit variance it is the noise over the root of the steps.
  const Matrix errors = fit(make_dataset(log.x, log.u), kDirect).findings.value().standard_errors;
  EXPECT_NEAR(errors(0, 4), 0.01 / std::sqrt(800), 5e-5);
}

TEST(DirectTerm, SurvivesARefitWithInstruments) {
  const DirectLog log(6'000, 0.01, 0.5);
  const Fit found = fit(make_dataset(log.x, log.u), kDirect);
  EXPECT_THAT(found.notices, testing::Contains(testing::Field(&Notice::kind, "noisy-readings")));
  EXPECT_LT(error_of(found), 0.08);
}

TEST(DirectTerm, NeedsTheInputsOfTheLastRow) {
  const DirectLog log(100, 0.01);
  EXPECT_EQ(fit(make_dataset(log.x, log.u), kDirect).steps, 97);
  EXPECT_EQ(fit(make_dataset(log.x, log.u.topRows(99)), kDirect).steps, 96);
}

TEST(DirectTerm, EntersEveryPrediction) {
  const DirectLog log(60, 0);
  for (const std::optional<Index> horizon : {std::optional<Index>(), {1}, {2}, {9}}) {
    const Signals found = predict(direct_plant(), make_dataset(log.x, log.u), {.horizon = horizon});
    for (Index row = 11; row < 60; ++row) EXPECT_NEAR(found.column(0)[row], log.x(row, 0), 1e-10);
  }
}

TEST(DirectTerm, ActsAtOnceOnAPlantAtRest) {
  const Matrix step = Matrix::Ones(3, 2);
  const Matrix rested = respond(direct_plant(), step, {.inputs_before = Vector::Zero(2)});
  EXPECT_NEAR(rested(0, 0), 5 + 0.8, 1e-12);
  EXPECT_NEAR(rested(1, 0), 1.2 * 5.8 - 0.4 * 5 + 0.5 + 0.8 + 1, 1e-12);
  const Matrix placed = respond(direct_plant(), step, {.state = Vector{{2, 3}}});
  EXPECT_EQ(placed(0, 0), 2);
  EXPECT_NEAR(placed(1, 0), 1.2 * 2 - 0.4 * 3 + 1.2 + 1, 1e-12);
}

}  // namespace
}  // namespace robsid
