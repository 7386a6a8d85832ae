#include "robsid/watch.hpp"

#include <utility>

#include "core/context.hpp"
#include "core/require.hpp"
#include "core/words.hpp"
#include "robsid/row_reader.hpp"
#include "robsid/score.hpp"

namespace robsid {
namespace {

/// Joins consecutive high scores into alarms, and announces their beginnings and ends.
class AlarmJoiner {
 public:
  explicit AlarmJoiner(const WatchOptions& options) : options_(options) {}

  [[nodiscard]] Index count() const { return count_; }

  void extend(Index row, std::string_view stamp, double score, const Monitor& monitor) {
    if (alarm_.over) alarm_ = {.start = row};
    alarm_.end = row;
    alarm_.to = stamp.empty() ? fmt::format("row {}", row + 1) : std::string(stamp);
    if (score > alarm_.peak) {
      alarm_.peak = score;
      alarm_.channels = monitor.channels();
    }
    if (row != alarm_.start) return;
    alarm_.from = alarm_.to;
    ++count_;
    announce();
  }

  void close() {
    if (alarm_.over) return;
    alarm_.over = true;
    announce();
  }

 private:
  void announce() const {
    if (options_.on_alarm) options_.on_alarm(alarm_);
  }

  const WatchOptions& options_;
  Alarm alarm_{.over = true};
  Index count_ = 0;
};

/// What thin() does, a row at a time. A kept row is complete once the inputs up to the next are in.
class StreamThinner {
 public:
  using Sink = std::function<void(Index row, const StreamRow& kept)>;

  StreamThinner(const Model& model, Sink sink)
      : every_(model.clock.every), states_(std::ssize(model.states)), sink_(std::move(sink)) {}

  void push(Index row, const StreamRow& next) {
    if (every_ == 1) return sink_(row, next);
    if (next.follows_gap) flush();
    if (count_++ == 0) {
      first_ = row;
      follows_gap_ = next.follows_gap;
      stamp_ = next.stamp;
      values_.assign(next.values.begin(), next.values.end());
      moved_.assign(values_.size(), 0);
    }
    for (std::size_t col = states_; col < values_.size(); ++col) {
      moved_[col] += next.values[col] - values_[col];
    }
    if (count_ == every_) flush();
  }

  void flush() {
    if (count_ == 0) return;
    for (std::size_t col = states_; col < values_.size(); ++col) {
      values_[col] += moved_[col] / static_cast<double>(count_);
    }
    count_ = 0;
    sink_(first_, {.values = values_, .stamp = stamp_, .follows_gap = follows_gap_});
  }

 private:
  Index every_;
  Index states_;
  Sink sink_;
  Index count_ = 0;
  Index first_ = 0;
  bool follows_gap_ = false;
  std::string stamp_;
  std::vector<double> values_;
  std::vector<double> moved_;
};

/// `model` with the clock of the log before it was thinned.
Model with_full_clock(Model model) {
  Clock& clock = model.clock;
  const auto every = static_cast<double>(std::exchange(clock.every, 1));
  if (clock.sample_time) *clock.sample_time /= every;
  if (clock.window) clock.window = {clock.window->shortest / every, clock.window->longest / every};
  return model;
}

}  // namespace

WatchTotals watch(const Model& model, const std::string& path, const WatchOptions& options) {
  Monitor monitor(model, options.false_alarm_rate);
  RowReader reader(with_full_clock(model), path, options.log);
  Context context(1, options.log.progress);
  AlarmJoiner joiner(options);
  WatchTotals totals;
  StreamThinner thinner(model, [&](Index row, const StreamRow& kept) {
    if (kept.follows_gap) monitor.skip_gap();
    const std::optional<StepScore> step = monitor.push(kept.values);
    if (step) ++totals.scored;
    if (step && step->alarm()) {
      joiner.extend(row, kept.stamp, step->score, monitor);
    } else {
      joiner.close();
    }
  });
  for (; const StreamRow* row = reader.next(); ++totals.rows) {
    if (!row->problem.empty()) {
      ++totals.bad;
      if (options.on_bad_row) options.on_bad_row(row->line, row->problem);
    }
    thinner.push(totals.rows, *row);
    if (options.on_idle && !reader.ready()) options.on_idle();
    if (totals.rows % 1024 == 0) context.report("monitoring", NAN);
  }
  thinner.flush();
  joiner.close();
  totals.alarms = joiner.count();
  require(totals.scored > 0, "no step could be scored in {}, of which {} bad",
          counted(totals.rows, "row"), totals.bad);
  return totals;
}

}  // namespace robsid
