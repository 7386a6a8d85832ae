#include "evaluate/detection.hpp"

#include <algorithm>
#include <cmath>

namespace robsid {

Detection detection_figures(const Mask& flagged, const Vector& labels,
                            const std::vector<Range>& runs, Index first_row) {
  Detection figures;
  Index delays = 0;
  for (const Range& run : runs) {
    Index fault_start = -1;
    bool found = false;
    for (Index row = std::max(run.begin, first_row); row < run.end; ++row) {
      if (std::isnan(labels[row])) continue;
      if (labels[row] == 0) {
        ++(flagged[row] ? figures.false_alarms : figures.quiet);
        fault_start = -1;
        continue;
      }
      ++(flagged[row] ? figures.hits : figures.misses);
      if (fault_start < 0) {
        fault_start = row;
        found = false;
        ++figures.faults;
      }
      if (flagged[row] && !found) {
        found = true;
        ++figures.faults_found;
        delays += row - fault_start;
      }
    }
  }
  const auto ratio = [](Index part, Index whole) {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : NAN;
  };
  figures.precision = ratio(figures.hits, figures.hits + figures.false_alarms);
  figures.recall = ratio(figures.hits, figures.hits + figures.misses);
  figures.f1 = ratio(2 * figures.hits, 2 * figures.hits + figures.false_alarms + figures.misses);
  figures.false_alarm_rate = ratio(figures.false_alarms, figures.false_alarms + figures.quiet);
  figures.mean_delay = ratio(delays, figures.faults_found);
  return figures;
}

}  // namespace robsid
