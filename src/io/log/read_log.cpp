#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "core/require.hpp"
#include "core/words.hpp"
#include "io/log/checks.hpp"
#include "io/log/selection.hpp"
#include "io/log/time_column.hpp"
#include "io/log/time_reading.hpp"
#include "io/time/model_format.hpp"
#include "robsid/log.hpp"

namespace robsid {
namespace io {
namespace {

/// Reads opened sources into one dataset.
class LogReader {
 public:
  /// `model` is null unless the log is read for one.
  LogReader(LogSources sources, const LogOptions& options, const Model* model, Context& context)
      : sources_(std::move(sources)), options_(options), model_(model), context_(context) {
    require(!sources_.empty(), "no log is given; at least one is needed");
  }

  LabelledLog read(const std::string& labels) {
    find_roles(labels);
    const Clock usual = model_ != nullptr ? model_->clock : Clock();
    const std::vector<Request> requests = make_requests(usual);
    const Request& request = requests.front();
    Index expected_rows = 0;
    for (const auto& source : sources_) expected_rows += source->expected_rows;
    RowStore store(request.slots(), expected_rows);
    std::vector<Part> parts;
    for (std::size_t index = 0; index < sources_.size(); ++index) {
      const Index first = store.rows();
      add(sources_[index]->read(requests[index], store, context_));
      parts.push_back({sources_[index]->name, {first, store.rows()}});
    }

    const MissingCells missing(options_.missing);
    for (Index slot = 0; slot < request.time_slot(); ++slot) missing.blank_out(store.column(slot));
    arrange(store, request, parts);
    if (model_ == nullptr) require_plausible_states(roles_[0], columns(), store, options_);
    name_columns();
    const auto signals = std::ssize(dataset_.states) + std::ssize(dataset_.inputs);
    dataset_.signals = store.share({0, signals}, options_.threads);
    require_values(dataset_);
    if (request.time) keep_stamps(store, request);
    if (run_labels == nullptr) find_timing(dataset_, options_, usual);
    require_no_hidden_runs(dataset_, roles_[0], columns(), options_);

    LabelledLog log{std::move(dataset_)};
    if (roles_[0].labels)
      log.labels = Eigen::Map<Vector>(store.column(signals).data(), store.rows());
    return log;
  }

  std::vector<std::string>* run_labels = nullptr;  ///< See read_untimed().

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

  void arrange(RowStore& store, const Request& request, std::span<const Part> parts) {
    Arrangement order = arrange_rows(store, request, parts);
    if (run_labels != nullptr) *run_labels = std::move(order.labels);
    dataset_.runs = std::move(order.runs);
    dataset_.source_rows = std::move(order.source_rows);
    if (dataset_.runs.size() > 1) dataset_.run_names = std::move(order.run_names);
    if (order.reversed_runs == 0) return;
    const std::string what =
        dataset_.runs.size() == 1 ? "the log" : counted(order.reversed_runs, "run");
    add({{"newest-first", fmt::format("put {}, sorted newest first, in time order", what)}});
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
        .values = store.share({request.time_slot(), request.zone_slot()}, options_.threads),
        .origin = request.time->origin,
        .decimals = store.stamp_decimals};
    if (!request.keeps_zones) return;
    const std::span<const double> zones = store.column(request.zone_slot());
    for (Index row = 0; row < store.rows(); ++row) {
      if (row == 0 || zones[row] != zones[row - 1])
        time.stamps.zones.push_back({row, static_cast<int>(zones[row])});
    }
  }

  LogSources sources_;
  const LogOptions& options_;
  const Model* model_;
  Context& context_;
  std::vector<Roles> roles_;
  Dataset dataset_;
};

template <class Log>
LabelledLog read_all(std::span<const Log> logs, const LogOptions& options, const Model* model,
                     const std::string& labels, std::vector<std::string>* run_labels = nullptr) {
  require_valid(options);
  Context context(options.threads, options.progress);
  context.report("reading", kMissing);
  LogSources sources;
  for (const Log& log : logs) {
    context.poll();
    if constexpr (std::is_same_v<Log, Table>) {
      sources.push_back(open_table(log, options));
    } else {
      sources.push_back(open_file(log, options, context));
    }
  }
  LogReader reader(std::move(sources), options, model, context);
  reader.run_labels = run_labels;
  return reader.read(labels);
}

}  // namespace

Dataset read_untimed(std::span<const std::string> paths, const LogOptions& options,
                     std::vector<std::string>& labels) {
  return read_all(paths, options, nullptr, "", &labels).dataset;
}

}  // namespace io

Dataset read_log(std::span<const std::string> paths, const LogOptions& options) {
  return io::read_all(paths, options, nullptr, "").dataset;
}

Dataset read_log(const std::string& path, const LogOptions& options) {
  return read_log(std::span(&path, 1), options);
}

Dataset read_log(std::span<const Table> tables, const LogOptions& options) {
  return io::read_all(tables, options, nullptr, "").dataset;
}

LabelledLog read_log_for(const Model& model, std::span<const std::string> paths,
                         const LogOptions& options, const std::string& labels) {
  return io::read_all(paths, options, &model, labels);
}

LabelledLog read_log_for(const Model& model, std::span<const Table> tables,
                         const LogOptions& options, const std::string& labels) {
  return io::read_all(tables, options, &model, labels);
}

}  // namespace robsid
