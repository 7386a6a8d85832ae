#include "identify/subspace/arx.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "support/random_records.hpp"

namespace robsid::subspace {
namespace {

class ArxTest : public testing::Test {
 protected:
  ArxTest() {
    records_.seen.middleCols(100, 9).setZero();
    records_.seen(1, 200) = 0;
  }

  /// Writes a signal and its past over a run, which starts at rest: plain lags at its first value,
  /// and slow filters at the mean of its `head` rows.
  static void write_lines(Matrix& lines, Range run, const auto& signal, Index present, Index past,
                          const std::vector<double>& poles, Index head) {
    for (Index row = run.begin; row < run.end; ++row) lines(present, row) = signal(row);
    Vector passed = lines.row(present);
    const double level = passed.segment(run.begin, std::clamp<Index>(head, 1, 16)).mean();
    for (const double pole : poles) {
      const double gain = std::sqrt(1 - pole * pole);
      double state = pole == 0 ? passed[run.begin] : gain * level / (1 - pole);
      for (Index row = run.begin; row < run.end; ++row) {
        lines(past, row) = state;
        state = pole * state + gain * passed[row];
        passed[row] = gain * lines(past, row) - pole * passed[row];
      }
      ++past;
    }
  }

  void expect_direct_sum(const Arx& arx, const Vector& factors) const {
    const ArxForm& form = arx.form();
    Matrix lines = Matrix::Ones(arx.lines(), kRows);
    Vector weights = records_.seen.colwise().mean().transpose().cwiseProduct(factors);
    for (const Range& run : records_.runs) {
      const Index unready = std::ranges::count(form.output_poles, 0.0);
      weights.segment(run.begin, std::min(unready, run.size())).setZero();
      for (Index k = 0; k < 2; ++k) {
        const auto input = [&](Index row) {
          return records_.inputs(k, std::max(run.begin, row - form.delay[k]));
        };
        const auto output = [&](Index row) { return records_.outputs(k, row); };
        write_lines(lines, run, input, arx.present_inputs().begin + k, arx.input_past(k).begin,
                    form.input_poles, run.size());
        write_lines(lines, run, output, arx.present_outputs().begin + k, arx.output_past(k).begin,
                    form.output_poles, run.size() / 20);
      }
    }
    EXPECT_NEAR(arx.weight(), weights.sum(), 1e-10);
    EXPECT_TRUE(arx.gram().isApprox(times_transposed(lines * weights.asDiagonal(), lines), 1e-12));
  }

  static constexpr Index kRows = 600;
  Random random_{2, RandomStream::kNoise};
  Records records_ = random_records(random_, 2, 2, {{0, 270}, {270, 273}, {273, kRows}});
  Vector factors_ = Vector::Ones(kRows);
};

TEST_F(ArxTest, SumsFiltersUnderAnyWeights) {
  factors_ = gaussian_matrix(random_, kRows, 1).cwiseAbs();
  expect_direct_sum(Arx(records_, {basis_poles(5, kRows), basis_poles(6, kRows), {0, 4}}, factors_),
                    factors_);
}

TEST_F(ArxTest, FollowsAFewNewWeightsAndANewDelay) {
  Arx arx(records_, {basis_poles(4, kRows), basis_poles(4, kRows), {0, 4}});
  for (Index row = 4; row < kRows; row += 5) factors_[row] = 0.25;
  arx.reweigh(factors_);
  expect_direct_sum(arx, factors_);
  arx.set_delay(0, 7);
  expect_direct_sum(arx, factors_);
}

TEST_F(ArxTest, SumsManyPlainLagsAcrossHolesAndRuns) {
  factors_.segment(400, 30).setZero();
  for (const Index input_lags : {4, 6, 9}) {
    const ArxForm form{std::vector<double>(6), std::vector<double>(input_lags), {2, 0}};
    expect_direct_sum(Arx(records_, form, factors_), factors_);
  }
}

}  // namespace
}  // namespace robsid::subspace
