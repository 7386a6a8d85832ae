#include "io/log/arrangement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <utility>

namespace robsid::io {
namespace {

/// The run of each label's code, in one part.
using RunOfCode = std::unordered_map<double, Index>;

/// Adds the runs of one part in the order of their first rows. Returns whether they take turns.
bool count_by_label(const RowStore& store, Index slot, const Part& part, bool is_only_part,
                    RunOfCode& run_of, Arrangement& result) {
  const ColumnCursor codes = store.column(slot);
  const Index first = std::ssize(result.runs);
  bool take_turns = false;
  for (Index row = part.rows.begin; row < part.rows.end;) {
    const double code = codes[row];
    const auto [entry, is_new] = run_of.try_emplace(code, std::ssize(result.runs));
    if (is_new) {
      const std::string& label = store.labels.label(static_cast<Index>(code));
      result.labels.push_back(label);
      result.run_names.push_back(is_only_part ? label : fmt::format("{} {}", part.name, label));
      result.runs.emplace_back();
    }
    take_turns = take_turns || !is_new;
    const Index end =
        codes.find({row + 1, part.rows.end}, [&](double next) { return next != code; });
    result.runs[entry->second].end += end - std::exchange(row, end);
  }
  Index begin = part.rows.begin;
  for (Range& run : std::span(result.runs).subspan(first)) {
    run = {begin, begin + run.end};
    begin = run.end;
  }
  return take_turns;
}

void group_by_label(RowStore& store, Index slot, std::span<const Part> parts, Arrangement& result) {
  std::vector<RunOfCode> run_of(parts.size());
  bool take_turns = false;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    take_turns |= count_by_label(store, slot, parts[part], parts.size() == 1, run_of[part], result);
  }
  if (!take_turns) return;
  const ColumnCursor codes = store.column(slot);
  std::vector<Range> unfilled = result.runs;
  std::size_t part = 0;
  result.source_rows = store.scatter([&](Index row) {
    while (row >= parts[part].rows.end) ++part;
    return unfilled[run_of[part][codes[row]]].begin++;
  });
}

/// Stamps past the period are durations, which never start again.
void unwrap(RowStore& store, Index slot, Range run, double period) {
  if (store.column(slot).find(run, [&](double stamp) { return stamp > period; }) < run.end) return;
  double last = kMissing;
  double turns = 0;
  store.edit(slot, run, [&](std::span<double> stamps) {
    for (double& stamp : stamps) {
      if (std::isnan(stamp)) continue;
      if (!std::isnan(last))
        turns += std::round((wrapped_step(stamp - last, period) - (stamp - last)) / period);
      last = stamp;
      stamp += turns * period;
    }
  });
}

bool is_newest_first(const ColumnCursor& stamps, Range run) {
  Index forward = 0;
  Index backward = 0;
  double last = kMissing;
  for (Index row = run.begin; row < run.end; ++row) {
    const double stamp = stamps[row];
    forward += static_cast<Index>(stamp > last);
    backward += static_cast<Index>(stamp < last);
    last = stamp;
  }
  return backward > 2 * forward;
}

void reverse_run(RowStore& store, Range run, std::vector<Index>& source_rows) {
  store.reverse(run);
  if (!store.in_memory()) return;
  if (source_rows.empty()) {
    source_rows.resize(store.rows());
    std::iota(source_rows.begin(), source_rows.end(), 0);
  }
  std::ranges::reverse(std::span(source_rows).subspan(run.begin, run.size()));
}

}  // namespace

double wrapped_step(double step, double period) {
  if (period == 0 || !(std::abs(step) >= period / 2) || std::abs(step) > period) return step;
  return step <= -period / 2 ? step + period : step - (step > period / 2 ? period : 0);
}

Arrangement arrange_rows(RowStore& store, const Request& request, std::span<const Part> parts,
                         Index fewest_to_turn) {
  Arrangement result;
  if (request.run) {
    group_by_label(store, request.run_slot(), parts, result);
  } else {
    for (const Part& part : parts) {
      result.runs.push_back(part.rows);
      result.run_names.push_back(part.name);
    }
  }
  if (!request.time) return result;
  const Index slot = request.time_slot();
  for (const Range& run : result.runs) {
    if (const double period = request.time->format.period(); period > 0)
      unwrap(store, slot, run, period);
    if (run.size() < fewest_to_turn || !is_newest_first(store.column(slot), run)) continue;
    reverse_run(store, run, result.source_rows);
    ++result.reversed_runs;
  }
  return result;
}

}  // namespace robsid::io
