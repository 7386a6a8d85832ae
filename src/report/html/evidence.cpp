#include "report/html/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/require.hpp"
#include "core/steps.hpp"
#include "identify/structure.hpp"
#include "robsid/score.hpp"

namespace robsid::html {
namespace {

constexpr Index kMostEvents = 150;

double unflagged_spread(std::span<const double> values, const Mask& flagged) {
  double count = 0;
  double origin = 0;
  double moves = 0;
  double squares = 0;
  for (Index row = 0; row < flagged.size(); ++row) {
    if (flagged[row] || !std::isfinite(values[row])) continue;
    if (count++ == 0) origin = values[row];
    moves += values[row] - origin;
    squares += (values[row] - origin) * (values[row] - origin);
  }
  return count > 0 ? std::sqrt(std::max(0.0, squares - moves * moves / count) / count) : 0;
}

/// An event counts for its leading state, by its length and by the order of its peak, and a shift
/// likewise by its strength.
std::vector<Index> states_by_involvement(const Evidence& evidence) {
  const std::vector<std::string>& names = evidence.fit.model.states;
  std::vector<double> weight(names.size());
  const auto add = [&](const std::string& name, Index steps, double size) {
    const auto state = std::ranges::find(names, name);
    if (state == names.end()) return;
    weight[state - names.begin()] += static_cast<double>(steps) * std::log1p(std::min(size, 1e6));
  };
  for (const Event& event : shaded_events(evidence)) {
    if (!event.channels.empty()) add(event.channels[0], event.end - event.start + 1, event.peak);
  }
  for (const Shift& shift : evidence.shifts) {
    add(shift.channel, shift.end - shift.start + 1, shift.strength);
  }
  std::vector<Index> states(weight.size());
  std::iota(states.begin(), states.end(), 0);
  std::ranges::stable_sort(states, std::greater(), [&](Index state) { return weight[state]; });
  return states;
}

/// Whether only a few rows without a step lie between two events of one run.
bool only_gap_between(const Event& earlier, const Event& later, const Fit& fit) {
  const Index between = later.start - earlier.end - 1;
  const auto run = std::ranges::upper_bound(fit.dataset.runs, earlier.end, {}, &Range::end);
  return later.start < run->end && between <= 4 * (history(fit.model.structure) + 1) &&
         fit.findings->scores.segment(earlier.end + 1, between).array().isNaN().all();
}

/// A logger that skips a row now and then would cut one fault into many events. The longest piece
/// gives the kind and the channels.
std::vector<Event> joined_across_gaps(const std::vector<Event>& events, const Fit& fit) {
  std::vector<Event> joined;
  Index longest = 0;
  for (const Event& event : events) {
    if (joined.empty() || !only_gap_between(joined.back(), event, fit)) {
      joined.push_back(event);
      longest = 0;
    }
    Event& whole = joined.back();
    whole.end = event.end;
    whole.peak = std::max(whole.peak, event.peak);
    if (event.end - event.start <= longest) continue;
    longest = event.end - event.start;
    whole.channels = event.channels;
    whole.kind = event.kind;
  }
  return joined;
}

/// The columns behind the score of `row`, from a replay of the rows that the score depends on.
std::vector<std::string> alarm_channels(const Evidence& evidence, Index row, Monitor& monitor) {
  const Model& model = evidence.fit.model;
  const Dataset& log = evidence.log;
  const Index run_start = std::ranges::upper_bound(log.runs, row, {}, &Range::end)->begin;
  const Index memory = 4 * (model.detector->window + history(model.structure));
  std::vector<double> values(log.signals.cols());
  monitor.restart();
  for (Index past = std::max(run_start, row - memory); past <= row; ++past) {
    if (std::ranges::binary_search(log.time.gaps, past)) monitor.skip_gap();
    for (Index col = 0; col < log.signals.cols(); ++col)
      values[col] = log.signals.column(col)[past];
    monitor.push(values);
  }
  return monitor.channels();
}

std::vector<Event> held_out_alarms(const Evidence& evidence) {
  std::vector<Event> alarms;
  for (Index row = evidence.held_out().begin; row < evidence.held_out().end; ++row) {
    if (!evidence.flagged[row]) continue;
    if (alarms.empty() || alarms.back().end != row - 1) alarms.push_back({.start = row});
    alarms.back().end = row;
    alarms.back().peak = std::max(alarms.back().peak, evidence.scores[row]);
  }
  std::ranges::stable_sort(alarms, std::greater(), &Event::peak);
  alarms.resize(std::min(std::ssize(alarms), kMostEvents / 3));
  Monitor monitor(evidence.fit.model);
  for (Event& alarm : alarms) {
    Index peak = 0;
    evidence.scores.segment(alarm.start, alarm.end - alarm.start + 1).maxCoeff(&peak);
    alarm.channels = alarm_channels(evidence, alarm.start + peak, monitor);
  }
  return alarms;
}

/// The fit's own lags or, in state space, those that give as many poles where the steps allow it.
Structure baseline_structure(const Fit& fit) {
  constexpr Index kStepsPerRegressor = 4;
  Structure structure = fit.model.structure;
  if (structure.kind() == ModelKind::kLags) return structure;
  const Index outputs = std::ssize(fit.model.states);
  const Index most = fit.steps / (kStepsPerRegressor * fit.dataset.signals.cols());
  const Index lags = (std::exchange(structure.order, 0) + outputs - 1) / outputs;
  structure.lags = structure.input_lags = std::max<Index>(std::min(lags, most), 1);
  return structure;
}

}  // namespace

std::vector<Event> shaded_events(const Evidence& evidence) {
  std::vector<Event> all = evidence.events;
  all.insert(all.end(), evidence.alarms.begin(), evidence.alarms.end());
  return all;
}

Evidence gather_evidence(const Fit& fit, const ReportOptions& options) {
  require(converged(fit.status), "the fit did not converge, so there is nothing to report");
  require(fit.dataset.signals.in_memory(),
          "a report needs the log in memory, and this one is on disk");
  Evidence evidence{.fit = assess(fit, {.threads = options.threads, .progress = options.progress}),
                    .log = options.whole_log.value_or(fit.dataset),
                    .threads = options.threads,
                    .progress = options.progress};
  const Findings& findings = *evidence.fit.findings;
  evidence.events = events(evidence.fit, {.most = kMostEvents, .threads = options.threads});
  evidence.event_count = event_count(evidence.fit) - std::ssize(evidence.events);
  evidence.events = joined_across_gaps(evidence.events, evidence.fit);
  evidence.event_count += std::ssize(evidence.events);
  std::ranges::stable_sort(evidence.events, std::greater(), &Event::peak);
  evidence.scores = findings.scores;
  evidence.flagged = findings.flagged;
  if (options.whole_log) {
    require(evidence.held_out().size() > 0, "whole_log has no rows beyond the fitted ones");
    Scores later = score(evidence.fit.model, evidence.log,
                         {.progress = options.progress, .threads = options.threads});
    later.scores.head(findings.scores.size()) = findings.scores;
    later.alarms.head(findings.flagged.size()) = findings.flagged;
    evidence.scores = std::move(later.scores);
    evidence.flagged = std::move(later.alarms);
    evidence.alarms = held_out_alarms(evidence);
  }
  evidence.shifts = shifts(fit.model, evidence.log, options.threads);
  evidence.states = states_by_involvement(evidence);
  const Signals& signals = fit.dataset.signals;
  evidence.spread.resize(signals.cols());
  for (Index col = 0; col < signals.cols(); ++col) {
    evidence.spread[col] = unflagged_spread(signals.column(col), findings.flagged);
  }
  return evidence;
}

Comparison compare_with_least_squares(const Evidence& evidence) {
  const Fit& own = evidence.fit;
  const FitOptions baseline{
      .method = Method::kLeastSquares, .threads = evidence.threads, .progress = evidence.progress};
  const Fit plain = fit(own.dataset, with_structure(baseline_structure(own), baseline));
  const Range held_out = evidence.held_out();
  const ValidateOptions options{.first_row = held_out.size() > 0 ? held_out.begin : 0,
                                .flagged = evidence.flagged,
                                .threads = evidence.threads,
                                .progress = evidence.progress};
  return {plain.model, validate(own.model, evidence.log, options),
          validate(plain.model, evidence.log, options)};
}

}  // namespace robsid::html
