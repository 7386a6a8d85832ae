#include "identify/subspace/moesp.hpp"

#include <algorithm>
#include <vector>

#include "core/linalg.hpp"
#include "identify/tuning.hpp"

namespace robsid::subspace {

std::optional<ModalForm> moesp_start(const Arx& arx, Index order, const Wiring& wiring,
                                     double radius) {
  const Index outputs = arx.outputs();
  const Index rows = arx.output_past(0).size() + 1;
  const Index future = (rows + 1) / 2;
  if ((future - 1) * outputs < order) return std::nullopt;
  // The constant and the later inputs, the earlier inputs and outputs, and the later outputs.
  std::vector<Index> lines{arx.constant()};
  const auto add = [&](Range signals, Range backs) {
    for (Index back = backs.end - 1; back >= backs.begin; --back) {
      for (Index signal = signals.begin; signal < signals.end; ++signal) {
        lines.push_back(back == 0 ? arx.present_inputs().begin + signal
                                  : arx.signal_past(signal).begin + back - 1);
      }
    }
    return std::ssize(lines);
  };
  const Index signals = arx.inputs() + outputs;
  const Index first_earlier = add({0, arx.inputs()}, {0, future});
  const Index first_later = add({0, signals}, {future, rows});
  add({arx.inputs(), signals}, {0, future});
  Matrix gram = arx.gram()(lines, lines);
  gram.diagonal().array() += tuning::kRidge * (gram.diagonal().array() + 1);
  const std::optional<Matrix> factor = ridged_cholesky(gram);
  if (!factor) return std::nullopt;
  const Matrix foretold =
      factor->block(first_later, first_earlier, future * outputs, first_later - first_earlier);
  const Matrix observability =
      symmetric_eigen(times_transposed(foretold, foretold)).vectors.rightCols(order);
  const Matrix upper = observability.topRows((future - 1) * outputs);
  const Matrix lower = observability.bottomRows((future - 1) * outputs);
  const Matrix a = solve_normal(transposed_times(upper, upper), transposed_times(lower, upper));
  return modal_form(a.transpose(), observability.topRows(outputs), wiring, radius);
}

}  // namespace robsid::subspace
