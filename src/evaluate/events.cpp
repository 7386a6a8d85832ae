#include <algorithm>
#include <cmath>

#include "core/context.hpp"
#include "core/require.hpp"
#include "core/steps.hpp"
#include "evaluate/involvement.hpp"
#include "robsid/fit.hpp"

namespace robsid {
namespace {

/// Flagged rows, joined across the few steps that still use the earlier one.
std::vector<Event> flagged_stretches(const Findings& findings, Index lags) {
  std::vector<Event> found;
  bool unbroken = false;
  for (Index row = 0; row < findings.scores.size(); ++row) {
    const double score = findings.scores[row];
    unbroken = unbroken && !std::isnan(score);
    if (!findings.flagged[row]) continue;
    if (!unbroken || row > found.back().end + lags) found.push_back({.start = row});
    found.back().end = row;
    found.back().peak = std::max(found.back().peak, score);
    unbroken = true;
  }
  return found;
}

void keep_highest(std::vector<Event>& found, Index most) {
  if (std::ssize(found) <= most) return;
  std::ranges::stable_sort(found, std::greater(), &Event::peak);
  found.resize(most);
  std::ranges::sort(found, {}, &Event::start);
}

/// Runs the model freely through an event, from the rows before it. Readings that return to that
/// path were off. If they stay away and the plant goes on from them, its state was pushed.
class EventReader {
 public:
  explicit EventReader(const Fit& fit)
      : findings_(*fit.findings),
        detector_(*fit.model.detector),
        names_(fit.model.states),
        table_(fit.dataset.signals.view()),
        coef_(coefficients(fit.model)),
        taps_(regressor_taps(fit.model.structure, coef_.rows(), std::ssize(fit.model.inputs))),
        path_(fit.model.structure.lags, coef_.rows()),
        read_(Vector::Ones(coef_.cols())),
        simulated_(read_),
        limit_(static_cast<double>(coef_.rows()) + 5 * std::sqrt(2 * coef_.rows()) + 5) {}

  void describe(Event& event) {
    Vector pushes = Vector::Zero(coef_.rows());
    Vector errors = pushes;
    for (Index row = event.start; row <= event.end; ++row) {
      advance(row, event.start);
      pushes += (reading_ - predicted_).cwiseQuotient(detector_.noise).cwiseAbs2();
      errors += (reading_ - free_).cwiseQuotient(detector_.noise).cwiseAbs2();
    }
    const double away = size(reading_ - free_);
    const auto steps = static_cast<double>(event.end - event.start + 1);
    if (away <= steps * limit_ && size(predicted_ - free_) > 4 * away + limit_) {
      event.kind = EventKind::kReading;
    } else if (event.end + 1 < table_.rows && !std::isnan(findings_.scores[event.end + 1])) {
      advance(event.end + 1, event.start);
      if (size(reading_ - free_) > 4 * size(reading_ - predicted_) + limit_) {
        event.kind = EventKind::kDisturbance;
      }
    }
    if (const Vector stuck = stuck_rows(event); stuck.sum() > 0) {
      event.kind = EventKind::kReading;
      errors = stuck;
    }
    event.channels = most_involved(event.kind == EventKind::kReading ? errors : pushes, names_);
  }

 private:
  [[nodiscard]] double size(const Vector& miss) const {
    return detector_.whiten.lazyProduct(miss).squaredNorm();
  }

  /// Predicts a row from the readings, and from the free run since `start`.
  void advance(Index row, Index start) {
    const Index n = coef_.rows();
    for (Index k = 0; k < std::ssize(taps_); ++k) {
      const auto [column, back] = taps_[k];
      read_[k] = table_(row - back, column);
      const bool on_path = column < n && row - back >= start;
      simulated_[k] = on_path ? path_((row - back) % path_.rows(), column) : read_[k];
    }
    reading_.resize(n);
    for (Index state = 0; state < n; ++state) reading_[state] = table_(row, state);
    predicted_ = coef_.lazyProduct(read_);
    free_ = coef_.lazyProduct(simulated_);
    path_.row(row % path_.rows()) = free_;
  }

  /// How many of the event's rows each state was stuck in.
  [[nodiscard]] Vector stuck_rows(const Event& event) const {
    Vector counts = Vector::Zero(coef_.rows());
    for (const auto& [state, rows] : findings_.stuck) {
      auto range = std::ranges::upper_bound(rows, event.start, {}, &Range::end);
      for (; range != rows.end() && range->begin <= event.end; ++range) {
        counts[state] += static_cast<double>(std::min(range->end, event.end + 1) -
                                             std::max(range->begin, event.start));
      }
    }
    return counts;
  }

  const Findings& findings_;
  const Detector& detector_;
  const std::vector<std::string>& names_;
  MatrixView table_;
  Matrix coef_;
  std::vector<Tap> taps_;
  Matrix path_;  // a ring of the free run's last rows
  Vector read_;
  Vector simulated_;
  Vector reading_;
  Vector predicted_;
  Vector free_;
  double limit_;  // five standard deviations above the size of plain noise
};

}  // namespace

std::string_view to_string(EventKind kind) {
  if (kind == EventKind::kDisturbance) return "disturbance";
  return kind == EventKind::kReading ? "reading" : "unknown";
}

Index event_count(const Fit& fit) {
  require(fit.findings && fit.model.detector, "the fit has no findings yet; call assess() first");
  return std::ssize(flagged_stretches(*fit.findings, fit.model.structure.lags));
}

std::vector<Event> events(const Fit& fit, const EventOptions& options) {
  constexpr Index kEventsPerTask = 256;
  require(fit.findings && fit.model.detector, "the fit has no findings yet; call assess() first");
  std::vector<Event> found = flagged_stretches(*fit.findings, fit.model.structure.lags);
  if (options.most) keep_highest(found, std::max<Index>(*options.most, 0));
  const Index count = std::ssize(found);
  Context(options.threads)
      .parallel_for((count + kEventsPerTask - 1) / kEventsPerTask, [&](Index task) {
        EventReader reader(fit);
        const Index end = std::min(count, (task + 1) * kEventsPerTask);
        for (Index index = task * kEventsPerTask; index < end; ++index)
          reader.describe(found[index]);
      });
  return found;
}

}  // namespace robsid
