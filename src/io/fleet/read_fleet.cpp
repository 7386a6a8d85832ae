#include <algorithm>
#include <filesystem>
#include <memory>
#include <unordered_map>

#include "core/require.hpp"
#include "io/log/checks.hpp"
#include "io/log/log_reader.hpp"
#include "io/log/row_store.hpp"
#include "io/log/time_reading.hpp"
#include "robsid/fleet.hpp"

namespace robsid {
namespace {

/// Appends rows of the signals and the stamps, a piece at a time, since either side may be on disk.
void append_rows(const Dataset& all, Range rows, io::RowStore& store) {
  constexpr Index kPieceRows = Index{1} << 16U;
  for (Index first = rows.begin; first < rows.end; first += kPieceRows) {
    const Range piece = store.append(std::min(kPieceRows, rows.end - first));
    Index slot = 0;
    for (const Signals* signals : {&all.signals, &all.time.stamps.values}) {
      for (Index col = 0; col < signals->cols(); ++col) {
        store.write(slot++, piece, [&](std::span<double> to) { signals->copy(col, first, to); });
      }
    }
  }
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
  for (const std::size_t run : runs) {
    const Index first = log.runs.empty() ? 0 : log.runs.back().end;
    log.runs.push_back({first, first + all.runs[run].size()});
    if (runs.size() > 1) log.run_names.push_back(all.run_names[run]);
    add_zones(all.time.stamps.zones, all.runs[run], first, stamps);
  }
  const Index signals = all.signals.cols();
  const Index slots = signals + all.time.stamps.values.cols();
  io::RowStore store(slots, log.runs.back().end, options.memory);
  for (const std::size_t run : runs) append_rows(all, all.runs[run], store);
  log.signals = store.share({0, signals}, threads);
  if (slots > signals) stamps.values = store.share({signals, slots}, threads);
  io::require_values(log);
  io::find_timing(log, options, {});
  return log;
}

std::vector<Machine> machines_by_label(std::span<const std::string> paths,
                                       const std::shared_ptr<const LogOptions>& options) {
  io::ReadRows rows = io::read_all(paths, *options, {.extent = io::Extent::kFleet});
  const std::vector<std::string>& labels = rows.run_labels;
  const auto all = std::make_shared<const Dataset>(std::move(rows.log.dataset));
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
  for (auto& [label, index] : machine_of) {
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
