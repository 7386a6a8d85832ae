#include "identify/subspace/modal_form.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/linalg.hpp"
#include "identify/subspace/linearise.hpp"
#include "support/random_records.hpp"

namespace robsid::subspace {
namespace {

/// Outputs, runs, and whether the predictor looks one step ahead.
class ModalFormTest : public testing::TestWithParam<std::tuple<Index, Index, bool>> {
 protected:
  ModalFormTest() {
    const auto [outputs, runs, one_step] = GetParam();
    records_ = random_records(random_, outputs, 2,
                              runs == 1 ? std::vector<Range>{{0, 300}}
                                        : std::vector<Range>{{0, 35}, {35, 310}, {310, 331}});
    records_.seen.middleCols(50, 7).setZero();
    form_.wiring = {.delay = {0, 3}, .direct = true, .one_step = one_step};
    form_.sections = {{2, 0.5, 0.2}, {1, 0.15}, {2, 1.2, 0.32}};  // complex, alone, two real poles
    form_.G = 0.2 * gaussian_matrix(random_, 5, form_.wiring.channels(outputs));
    form_.C = gaussian_matrix(random_, outputs, 5);
    form_.H = gaussian_matrix(random_, outputs, form_.wiring.direct_channels());
    form_.starts = gaussian_matrix(random_, runs, 5);
    variance_ = Vector::LinSpaced(outputs, 0.5, 2);
  }

  /// The errors of the predictor's equations as they are written, in units of the noise.
  [[nodiscard]] Vector errors(const ModalForm& form) const {
    const Matrix f = form.transition();
    const Index outputs = form.C.rows();
    Vector all(records_.outputs.size());
    Vector z = Vector::Ones(form.G.cols());
    for (Index run = 0; run < form.starts.rows(); ++run) {
      const Range rows = records_.runs[run];
      Vector x = form.starts.row(run);
      for (Index row = rows.begin; row < rows.end; ++row) {
        for (Index k = 0; k < 2; ++k) {
          z[1 + k] = records_.inputs(k, std::max(rows.begin, row - form.wiring.delay[k]));
        }
        if (form.wiring.one_step) z.tail(outputs) = records_.outputs.col(row);
        const Vector predicted = times(form.C, x) + times(form.H, Vector(z.head(3)));
        for (Index k = 0; k < outputs; ++k) {
          all[row * outputs + k] = records_.seen(k, row) *
                                   (records_.outputs(k, row) - predicted[k]) /
                                   std::sqrt(variance_[k]);
        }
        x = times(f, x) + times(form.G, z);
      }
    }
    return all;
  }

  /// The form with one value moved: a parameter, or past those an entry of a first state.
  [[nodiscard]] ModalForm moved(Index parameters, Index index, double by) const {
    Vector step = Vector::Zero(parameters + form_.starts.size());
    step[index] = by;
    ModalForm form = stepped(form_, {}, Free::kAll, step.head(parameters));
    form.starts = form_.starts;
    if (index >= parameters) form.starts.data()[index - parameters] += by;
    return form;
  }

  Random random_{1, RandomStream::kNoise};
  Records records_;
  ModalForm form_;
  Vector variance_;
};

TEST_P(ModalFormTest, NormalEquationsMatchFiniteDifferences) {
  constexpr double kStep = 1e-7;
  const NormalEquations equations =
      linearise(form_, records_, Noise::gaussian(variance_), Free::kAll).equations;
  const Index count = equations.gradient.size();
  const Index starts = form_.starts.size();
  // A row for the errors, and then one for the slope of the predictions by each value.
  const Vector base = errors(form_);
  Matrix lines(1 + count + starts, base.size());
  lines.row(0) = base;
  for (Index k = 0; k < count + starts; ++k) {
    lines.row(1 + k) = (base - errors(moved(count, k, kStep))) / kStep;
  }
  const Matrix sums = times_transposed(lines, lines);
  const Matrix coupling = sums.bottomLeftCorner(starts, 1 + count);
  const Matrix left =
      sums.topLeftCorner(1 + count, 1 + count) -
      transposed_times(coupling, eliminate(sums.bottomRightCorner(starts, starts), coupling));
  const double logs = equations.cells.dot(variance_.array().log().matrix());
  EXPECT_NEAR(equations.loss, left(0, 0) + logs, 1e-5 * left(0, 0));
  for (Index row = 1; row <= count; ++row) {
    const auto tolerance = [&](Index col) {
      return 1e-5 * std::sqrt(sums(row, row) * sums(col, col));
    };
    ASSERT_NEAR(equations.gradient[row - 1], left(row, 0), tolerance(0)) << row;
    for (Index col = 1; col <= count; ++col) {
      ASSERT_NEAR(equations.hessian(row - 1, col - 1), left(row, col), tolerance(col));
    }
  }
}

/// The responses of the outputs to a pulse in the constant, in each input and in each innovation.
Matrix pulse_responses(const ModalForm& form, const Matrix& gain) {
  constexpr Index kSteps = 10;
  const Index outputs = form.C.rows();
  Matrix states(form.order(), form.wiring.first_output() + gain.cols());
  states << form.plant_drive(), gain;
  Matrix all(kSteps * outputs, states.cols());
  for (Index step = 0; step < kSteps; ++step) {
    all.middleRows(step * outputs, outputs) = times(form.C, states);
    states = times(form.plant_transition(), states);
  }
  return all;
}

TEST_P(ModalFormTest, AnotherGainKeepsThePlant) {
  const Matrix gain = 0.1 * gaussian_matrix(random_, form_.order(), form_.C.rows());
  for (const bool one_step : {false, true}) {
    const ModalForm other = with_gain(form_, one_step ? std::optional(gain) : std::nullopt).value();
    const Matrix expected = pulse_responses(form_, one_step ? gain : Matrix(0 * gain));
    EXPECT_TRUE(pulse_responses(other, other.kalman_gain()).isApprox(expected, 1e-9));
    EXPECT_EQ(other.H, form_.H);
    EXPECT_EQ(other.wiring.one_step, one_step);
  }
}

INSTANTIATE_TEST_SUITE_P(Shapes, ModalFormTest,
                         testing::Values(std::tuple(1, 1, false), std::tuple(1, 3, true),
                                         std::tuple(3, 3, false), std::tuple(2, 1, true)));

}  // namespace
}  // namespace robsid::subspace
