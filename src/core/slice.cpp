#include <algorithm>

#include "core/steps.hpp"

namespace robsid {
namespace {

std::vector<Index> gaps_within(const std::vector<Index>& gaps, Range rows) {
  std::vector<Index> own;
  for (auto gap = std::ranges::upper_bound(gaps, rows.begin); gap != gaps.end() && *gap < rows.end;
       ++gap) {
    own.push_back(*gap - rows.begin);
  }
  return own;
}

}  // namespace

Dataset slice_readings(const Dataset& dataset, Range rows) {
  Dataset part{
      .signals = dataset.signals.slice(rows), .states = dataset.states, .inputs = dataset.inputs};
  auto run = std::ranges::upper_bound(dataset.runs, rows.begin, {}, &Range::end);
  for (; run != dataset.runs.end() && run->begin < rows.end; ++run) {
    part.runs.push_back(
        {std::max(run->begin, rows.begin) - rows.begin, std::min(run->end, rows.end) - rows.begin});
  }
  part.time.gaps = gaps_within(dataset.time.gaps, rows);
  return part;
}

Dataset slice(const Dataset& dataset, Range rows) {
  Dataset part = slice_readings(dataset, rows);
  const Index first_run =
      std::ranges::upper_bound(dataset.runs, rows.begin, {}, &Range::end) - dataset.runs.begin();
  if (!dataset.run_names.empty()) {
    const auto names = dataset.run_names.begin() + first_run;
    part.run_names.assign(names, names + std::ssize(part.runs));
  }
  part.time = slice(dataset.time, rows);
  return part;
}

Timeline slice(const Timeline& time, Range rows) {
  const Stamps& stamps = time.stamps;
  Timeline part{time.clock,
                gaps_within(time.gaps, rows),
                {stamps.values.slice(rows), stamps.origin, stamps.decimals}};
  auto zone = std::ranges::upper_bound(stamps.zones, rows.begin, {}, &ZoneChange::row);
  if (zone != stamps.zones.begin()) --zone;
  for (; zone != stamps.zones.end() && zone->row < rows.end; ++zone) {
    part.stamps.zones.push_back({std::max<Index>(zone->row - rows.begin, 0), zone->minutes});
  }
  return part;
}

}  // namespace robsid
