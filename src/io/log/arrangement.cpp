#include "io/log/arrangement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace robsid::io {
namespace {

/// Adds the runs of one part in the order of their first rows, and those rows to `source_rows`.
void group_by_label(RowStore& store, Index slot, const Part& part, bool is_only_part,
                    Arrangement& result) {
  const std::span<const double> codes = store.column(slot);
  std::unordered_map<double, std::size_t> run_of;
  std::vector<Index> sizes;
  for (Index row = part.rows.begin; row < part.rows.end; ++row) {
    const auto [entry, is_new] = run_of.try_emplace(codes[row], sizes.size());
    if (is_new) {
      sizes.push_back(0);
      const std::string& label = store.labels.label(static_cast<Index>(codes[row]));
      result.labels.push_back(label);
      result.run_names.push_back(is_only_part ? label : fmt::format("{} {}", part.name, label));
    }
    ++sizes[entry->second];
  }
  std::vector<Index> next(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), next.begin(), part.rows.begin);
  for (std::size_t run = 0; run < sizes.size(); ++run)
    result.runs.push_back({next[run], next[run] + sizes[run]});
  result.source_rows.resize(store.rows());
  for (Index row = part.rows.begin; row < part.rows.end; ++row)
    result.source_rows[next[run_of[codes[row]]]++] = row;
}

void permute(RowStore& store, const std::vector<Index>& source_rows) {
  std::vector<double> former;
  for (Index slot = 0; slot < store.slots(); ++slot) {
    const std::span<double> column = store.column(slot);
    former.assign(column.begin(), column.end());
    for (Index row = 0; row < store.rows(); ++row) column[row] = former[source_rows[row]];
  }
}

/// Stamps past the period are durations, which never start again.
void unwrap(std::span<double> stamps, double period) {
  if (std::ranges::any_of(stamps, [&](double stamp) { return stamp > period; })) return;
  double last = kMissing;
  double turns = 0;
  for (double& stamp : stamps) {
    if (std::isnan(stamp)) continue;
    if (!std::isnan(last))
      turns += std::round((wrapped_step(stamp - last, period) - (stamp - last)) / period);
    last = stamp;
    stamp += turns * period;
  }
}

bool is_newest_first(std::span<const double> stamps) {
  Index forward = 0;
  Index backward = 0;
  for (std::size_t row = 1; row < stamps.size(); ++row) {
    forward += static_cast<Index>(stamps[row] > stamps[row - 1]);
    backward += static_cast<Index>(stamps[row] < stamps[row - 1]);
  }
  return backward > 2 * forward;
}

void reverse_run(RowStore& store, Range run, std::vector<Index>& source_rows) {
  if (source_rows.empty()) {
    source_rows.resize(store.rows());
    std::iota(source_rows.begin(), source_rows.end(), 0);
  }
  std::ranges::reverse(std::span(source_rows).subspan(run.begin, run.size()));
  for (Index slot = 0; slot < store.slots(); ++slot) {
    std::ranges::reverse(store.column(slot).subspan(run.begin, run.size()));
  }
}

}  // namespace

double wrapped_step(double step, double period) {
  if (period == 0 || !(std::abs(step) >= period / 2) || std::abs(step) > period) return step;
  return step <= -period / 2 ? step + period : step - (step > period / 2 ? period : 0);
}

Arrangement arrange_rows(RowStore& store, const Request& request, std::span<const Part> parts) {
  Arrangement result;
  for (const Part& part : parts) {
    if (request.run) {
      group_by_label(store, request.run_slot(), part, parts.size() == 1, result);
    } else {
      result.runs.push_back(part.rows);
      result.run_names.push_back(part.name);
    }
  }
  if (std::ranges::is_sorted(result.source_rows)) {
    result.source_rows = {};
  } else {
    permute(store, result.source_rows);
  }
  for (std::size_t index = 0; request.time && index < result.runs.size(); ++index) {
    const Range run = result.runs[index];
    const std::span<double> stamps =
        store.column(request.time_slot()).subspan(run.begin, run.size());
    if (const double period = request.time->format.period(); period > 0) unwrap(stamps, period);
    if (is_newest_first(stamps)) {
      reverse_run(store, run, result.source_rows);
      ++result.reversed_runs;
    }
  }
  return result;
}

}  // namespace robsid::io
