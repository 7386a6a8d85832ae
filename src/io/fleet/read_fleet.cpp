#include <algorithm>
#include <filesystem>
#include <memory>
#include <unordered_map>

#include "core/require.hpp"
#include "io/log/checks.hpp"
#include "io/log/time_reading.hpp"
#include "robsid/fleet.hpp"

namespace robsid {
namespace {

/// The rows of `runs`, one run after another.
Signals joined_rows(const Signals& signals, std::span<const Range> from, std::span<const Range> to,
                    int threads) {
  if (signals.cols() == 0) return signals;
  const auto fill = [&](Range tile, double* table, Index stride) {
    auto run = std::ranges::upper_bound(to, tile.begin, {}, &Range::end);
    for (; run != to.end() && run->begin < tile.end; ++run) {
      const Range rows{std::max(tile.begin, run->begin), std::min(tile.end, run->end)};
      const Index source = from[run - to.begin()].begin + rows.begin - run->begin;
      for (Index col = 0; col < signals.cols(); ++col) {
        std::ranges::copy(signals.column(col).subspan(source, rows.size()),
                          table + col * stride + rows.begin);
      }
    }
  };
  return {to.back().end, signals.cols(), fill, threads};
}

void add_zones(std::span<const ZoneChange> all, Range from, Index to, Stamps& stamps) {
  if (all.empty()) return;
  auto zone = std::ranges::upper_bound(all, from.begin, {}, &ZoneChange::row) - 1;
  for (; zone != all.end() && zone->row < from.end; ++zone) {
    stamps.zones.push_back({to + std::max<Index>(zone->row - from.begin, 0), zone->minutes});
  }
}

/// Some runs of an untimed log, as if they had been read alone.
Dataset machine_log(const Dataset& all, std::span<const std::size_t> runs,
                    const LogOptions& options, int threads) {
  Dataset log{.states = all.states,
              .inputs = all.inputs,
              .time = {.clock = all.time.clock},
              .notices = all.notices,
              .ignored = all.ignored};
  Stamps& stamps = log.time.stamps;
  stamps = {.origin = all.time.stamps.origin, .decimals = all.time.stamps.decimals};
  std::vector<Range> from;
  for (const std::size_t run : runs) {
    const Index first = log.runs.empty() ? 0 : log.runs.back().end;
    from.push_back(all.runs[run]);
    log.runs.push_back({first, first + from.back().size()});
    if (runs.size() > 1) log.run_names.push_back(all.run_names[run]);
    add_zones(all.time.stamps.zones, from.back(), first, stamps);
  }
  log.signals = joined_rows(all.signals, from, log.runs, threads);
  stamps.values = joined_rows(all.time.stamps.values, from, log.runs, threads);
  io::require_values(log);
  io::find_timing(log, options, {});
  return log;
}

std::vector<Machine> machines_by_label(std::span<const std::string> paths,
                                       const std::shared_ptr<const LogOptions>& options) {
  std::vector<std::string> labels;
  const auto all = std::make_shared<const Dataset>(io::read_untimed(paths, *options, labels));
  std::vector<Machine> fleet;
  std::vector<std::vector<std::size_t>> runs;
  std::unordered_map<std::string_view, std::size_t> machine_of;
  for (std::size_t run = 0; run < labels.size(); ++run) {
    const auto [entry, is_new] = machine_of.try_emplace(labels[run], fleet.size());
    if (is_new) {
      fleet.push_back({labels[run]});
      runs.emplace_back();
    }
    runs[entry->second].push_back(run);
    fleet[entry->second].bytes +=
        all->runs[run].size() * all->signals.cols() * Index{sizeof(double)};
  }
  for (std::size_t index = 0; index < fleet.size(); ++index) {
    fleet[index].read = [all, options, own = std::move(runs[index])](int threads, const Progress&) {
      return machine_log(*all, own, *options, threads);
    };
  }
  return fleet;
}

Machine machine_of_file(const std::string& path, const std::shared_ptr<const LogOptions>& options) {
  std::error_code unknown;
  const auto bytes = static_cast<Index>(std::filesystem::file_size(path, unknown));
  const auto read = [path, options](int threads, const Progress& progress) {
    LogOptions own = *options;
    own.threads = threads;
    own.progress = progress;
    return read_log(path, own);
  };
  return {path, unknown ? 0 : bytes, read};
}

}  // namespace

std::vector<Machine> read_fleet(std::span<const std::string> paths, const LogOptions& options) {
  io::require_valid(options);
  require(std::ranges::count(paths, "-") <= 1, "standard input can be read only once");
  const auto shared = std::make_shared<const LogOptions>(options);
  if (!options.run.empty()) return machines_by_label(paths, shared);
  std::vector<Machine> fleet;
  fleet.reserve(paths.size());
  for (const std::string& path : paths) fleet.push_back(machine_of_file(path, shared));
  return fleet;
}

}  // namespace robsid
