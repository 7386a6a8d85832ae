#include "io/log/log_reader.hpp"

#include <algorithm>
#include <cmath>

#include "core/memory.hpp"
#include "core/names.hpp"
#include "core/require.hpp"
#include "core/words.hpp"
#include "io/log/checks.hpp"
#include "io/log/selection.hpp"
#include "io/log/time_column.hpp"
#include "io/log/time_reading.hpp"
#include "io/time/model_format.hpp"

namespace robsid::io {
namespace {

/// Reads opened sources into one dataset.
class LogReader {
 public:
  LogReader(LogSources sources, const LogOptions& options, const Purpose& purpose, Context& context)
      : sources_(std::move(sources)),
        options_(options),
        model_(purpose.model),
        extent_(purpose.extent),
        context_(context) {
    require(!sources_.empty(), "no log is given; at least one is needed");
  }

  ReadRows read(const std::string& labels) {
    find_roles(labels);
    const Clock usual = model_ != nullptr ? model_->clock : Clock();
    const std::vector<Request> requests = make_requests(usual);
    const Request& request = requests.front();
    Index expected_rows = 0;
    for (const auto& source : sources_) expected_rows += source->expected_rows;
    RowStore store(request.slots(), expected_rows, options_.memory);
    std::vector<Part> parts;
    for (std::size_t index = 0; index < sources_.size(); ++index) {
      const Index first = store.rows();
      add(sources_[index]->read(requests[index], store, context_));
      parts.push_back({sources_[index]->name, {first, store.rows()}});
    }

    blank_out_placeholders(store, request);
    std::vector<std::string> run_labels = arrange(store, request, parts);
    if (model_ == nullptr) require_plausible_states(roles_[0], columns(), store, options_);
    name_columns();
    const auto signals = std::ssize(dataset_.states) + std::ssize(dataset_.inputs);
    dataset_.signals = store.share({0, signals}, context_.threads());
    if (extent_ != Extent::kPart) require_values(dataset_);
    if (request.time) keep_stamps(store, request);
    if (extent_ == Extent::kPart) dataset_.run_names = run_labels;
    if (extent_ == Extent::kWhole || extent_ == Extent::kPart)
      find_timing(dataset_, options_, usual);
    require_no_hidden_runs(dataset_, roles_[0], columns(), options_);

    LabelledLog log{std::move(dataset_)};
    if (roles_[0].labels) {
      log.labels.resize(store.rows());
      store.share({signals, signals + 1}, 1).copy(0, 0, std::span(log.labels.data(), store.rows()));
    }
    return {std::move(log), std::move(run_labels)};
  }

 private:
  [[nodiscard]] std::span<const Profile> columns() const { return sources_[0]->columns; }

  /// A thousand files of one make do not need a thousand notices.
  void add(const std::vector<Notice>& notices) {
    constexpr Index kMostOfAKind = 8;
    for (const Notice& notice : notices) {
      const Index earlier = std::ranges::count(dataset_.notices, notice.kind, &Notice::kind);
      if (earlier < kMostOfAKind) dataset_.notices.push_back(notice);
      if (earlier == kMostOfAKind)
        dataset_.notices.push_back({notice.kind, "and likewise in later files"});
    }
  }

  void find_roles(const std::string& labels) {
    for (const auto& source : sources_) {
      add(source->notices);
      try {
        if (!roles_.empty()) {
          roles_.push_back(matching_roles(roles_[0], columns(), source->columns));
        } else {
          roles_.push_back(model_ != nullptr ? roles_for(*model_, columns(), options_, labels)
                                             : assign_roles(columns(), options_));
        }
        require_readable(roles_.back(), source->columns);
      } catch (const InputError& error) {
        refuse("{}: {}", source->name, error.what());
      }
    }
    add(roles_[0].notices);
  }

  std::vector<Request> make_requests(const Clock& usual) {
    const LogOptions options = with_model_format(options_, usual, columns(), roles_[0]);
    const std::vector<std::string> formats =
        settle_time_formats(sources_, roles_, usual.format, options, context_, dataset_.notices);
    const auto& time = roles_[0].time;
    const std::int64_t origin = time ? time_origin(columns()[*time], TimeFormat(formats[0])) : 0;
    std::vector<Request> requests;
    for (std::size_t index = 0; index < sources_.size(); ++index) {
      requests.push_back(make_request(roles_[index], formats[index], origin));
      requests.back().keeps_zones = requests.front().keeps_zones;
    }
    return requests;
  }

  void blank_out_placeholders(RowStore& store, const Request& request) {
    if (options_.missing.empty()) return;
    const MissingCells missing(options_.missing);
    context_.parallel_for(request.time_slot(), [&](Index slot) {
      store.edit(slot, {0, store.rows()}, [&](std::span<double> values) {
        context_.poll();
        missing.blank_out(values);
      });
    });
  }

  /// Returns each run's value of the run column.
  std::vector<std::string> arrange(RowStore& store, const Request& request,
                                   std::span<const Part> parts) {
    // A few rows at the edge of a part or a sample say nothing of their run's order.
    const bool is_cut = extent_ == Extent::kSample || extent_ == Extent::kPart;
    Arrangement order = arrange_rows(store, request, parts, is_cut ? kFewestRowsToJudge : 0);
    dataset_.runs = std::move(order.runs);
    dataset_.source_rows = std::move(order.source_rows);
    if (dataset_.runs.size() > 1) dataset_.run_names = std::move(order.run_names);
    if (order.reversed_runs > 0) {
      const std::string what =
          dataset_.runs.size() == 1 ? "the log" : counted(order.reversed_runs, "run");
      add({{"newest-first", fmt::format("put {}, sorted newest first, in time order", what)}});
    }
    return std::move(order.labels);
  }

  void name_columns() {
    const auto names_of = [&](const std::vector<Index>& picked, char prefix) {
      std::vector<std::string> names;
      for (const Index col : picked) {
        std::string name = columns()[col].name;
        for (auto number = names.size() + 1; name.empty(); ++number) {
          name = prefix + std::to_string(number);
          if (find_column(columns(), name) || std::ranges::count(names, name) > 0) name.clear();
        }
        names.push_back(name);
      }
      return names;
    };
    dataset_.states = model_ != nullptr ? model_->states : names_of(roles_[0].states, 'x');
    dataset_.inputs = model_ != nullptr ? model_->inputs : names_of(roles_[0].inputs, 'u');
    require_distinct_names(dataset_.states, dataset_.inputs);
    const std::vector<bool> used = roles_[0].used(columns().size());
    for (Index col = 0; col < std::ssize(used); ++col) {
      if (!used[col]) dataset_.ignored.push_back(plain_name(col));
    }
  }

  [[nodiscard]] std::string plain_name(Index col) const {
    return columns()[col].name.empty() ? column_label(columns(), col) : columns()[col].name;
  }

  void keep_stamps(RowStore& store, const Request& request) {
    Timeline& time = dataset_.time;
    time.clock = {.column = plain_name(request.time->column),
                  .format = request.time->format.name()};
    time.stamps = {
        .values = store.share({request.time_slot(), request.zone_slot()}, context_.threads()),
        .origin = request.time->origin,
        .decimals = store.stamp_decimals};
    if (!request.keeps_zones) return;
    const ColumnCursor zones = store.column(request.zone_slot());
    for (Index row = 0; row < store.rows(); ++row) {
      if (row == 0 || zones[row] != zones[row - 1])
        time.stamps.zones.push_back({row, static_cast<int>(zones[row])});
    }
  }

  LogSources sources_;
  const LogOptions& options_;
  const Model* model_;
  Extent extent_;
  Context& context_;
  std::vector<Roles> roles_;
  Dataset dataset_;
};

template <class Log>
ReadRows open_and_read(std::span<const Log> logs, const LogOptions& options,
                       const Purpose& purpose) {
  require_valid(options);
  constexpr Index kBytesPerThread = 16 << 20U;
  Context context(threads_within(options.memory.bytes, kBytesPerThread, options.threads),
                  options.progress);
  Spool spool(options.memory.bytes / 8);
  context.report("reading", kMissing);
  LogSources sources;
  for (const Log& log : logs) {
    context.poll();
    if constexpr (std::is_same_v<Log, Table>) {
      sources.push_back(open_table(log, options));
    } else {
      sources.push_back(open_file(log, options, spool, context));
    }
  }
  return LogReader(std::move(sources), options, purpose, context).read(purpose.labels);
}

}  // namespace

ReadRows read_all(std::span<const std::string> paths, const LogOptions& options,
                  const Purpose& purpose) {
  return open_and_read(paths, options, purpose);
}

ReadRows read_all(std::span<const Table> tables, const LogOptions& options,
                  const Purpose& purpose) {
  return open_and_read(tables, options, purpose);
}

}  // namespace robsid::io
