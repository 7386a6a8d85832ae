#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "model/log_follower.hpp"
#include "robsid/fit.hpp"

namespace robsid {

Matrix disturbances(const Fit& fit, int threads) {
  return disturbances(fit, {0, fit.dataset.signals.rows()}, threads);
}

Matrix disturbances(const Fit& fit, Range rows, int threads) {
  // The predictor starts afresh before each block, so no row depends on which others are asked for.
  constexpr Index kBlockRows = 8'192;
  require(0 <= rows.begin && rows.begin <= rows.end && rows.end <= fit.dataset.signals.rows(),
          "rows {} to {} were asked for, but the log has {}", rows.begin, rows.end,
          fit.dataset.signals.rows());
  Matrix by_row(rows.size(), std::ssize(fit.model.states));
  if (rows.size() == 0) return by_row;
  const Index first_block = rows.begin / kBlockRows;
  Context(threads).parallel_for((rows.end - 1) / kBlockRows + 1 - first_block, [&](Index task) {
    const std::unique_ptr<Predictor> predictor = make_predictor(fit.model);
    const Index block = (first_block + task) * kBlockRows;
    const Index begin = std::max(rows.begin, block);
    LogFollower follower(*predictor, fit.dataset);
    follower.move_to(begin, predictor->memory().value_or(begin - block + predictor->warm_up()));
    for (Index row = begin; row < std::min(rows.end, block + kBlockRows); ++row) {
      if (follower.advance()) {
        by_row.row(row - rows.begin) = predictor->innovation();
      } else {
        by_row.row(row - rows.begin).setConstant(NAN);
      }
    }
  });
  return by_row;
}

}  // namespace robsid
