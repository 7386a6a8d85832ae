#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "kernels/signal_source.hpp"
#include "kernels/view.hpp"

namespace robsid {
namespace {

/// Two runs in which x = row and u = -row, with one reading missing at row 50.
Dataset counting_log() {
  Matrix x = Vector::LinSpaced(400, 0, 399);
  const Matrix u = -x;
  x(50, 0) = NAN;
  const std::vector<Run> runs{{x.topRows(250), u.topRows(250)},
                              {x.bottomRows(150), u.middleRows(250, 149)}};
  return make_dataset(runs);
}

const Structure kDelayed{.lags = 2, .input_lags = 1, .delay = {2}};

TEST(UsableSteps, CrossNoMissingValueGapOrSeam) {
  Dataset dataset = counting_log();
  dataset.time.gaps = {100};
  const UsableSteps steps = usable_steps(dataset, kDelayed);
  EXPECT_EQ(steps.rows, (std::vector<Range>{{3, 50}, {53, 100}, {103, 250}, {253, 400}}));
  EXPECT_EQ(steps.missing, 3);
}

TEST(SignalSource, ShowsLagsAndDelaysInTheFrameAsked) {
  const Dataset dataset = counting_log();
  const SignalSource source(dataset, kDelayed, usable_steps(dataset, kDelayed).rows);
  Context context;
  const std::vector<Range> wanted{{40, 300}, {0, 5}};
  const StepTable table = source.select(wanted, {}, context);
  Frame frame{.centre = Vector::Constant(5, 1), .scale = Vector::Constant(5, 2)};
  frame.basis = Matrix::Ones(1, 4);
  const Range all{0, 265};
  const StepTable framed = View(table, frame, context).select({&all, 1}, context);
  ASSERT_EQ(table.shape().steps, 265);
  for (Index step = 0; step < 265; ++step) {
    const double row = table.at(step, 5);
    const std::vector<double> found{table.at(step, 0),  table.at(step, 1), table.at(step, 2),
                                    table.at(step, 3),  table.at(step, 4), framed.at(step, 0),
                                    framed.at(step, 1), framed.at(step, 2)};
    ASSERT_EQ(found, (std::vector<double>{row - 1, row - 2, 3 - row, 1, row, 2 * (row - 3),
                                          2 * (row - 1), row}));
  }
  EXPECT_EQ(table.at(0, 5), 43);
  EXPECT_EQ(table.at(7, 5), 53);
  EXPECT_EQ(table.at(260, 5), 3);
}

}  // namespace
}  // namespace robsid
