#include <algorithm>
#include <bit>
#include <cmath>

#include "core/column_cursor.hpp"
#include "core/context.hpp"
#include "core/require.hpp"
#include "evaluate/involvement.hpp"
#include "model/log_follower.hpp"
#include "robsid/fit.hpp"

namespace robsid {
namespace {

ColumnCursor score_cursor(const Findings& findings) {
  if (findings.on_disk.cols() > 0) return {findings.on_disk, 0};
  return ColumnCursor(std::span(findings.scores.data(), findings.scores.size()));
}

/// Calls found(event) for the flagged rows, joined across the few steps that still use the earlier.
template <class Found>
void for_flagged_stretches(const Fit& fit, const Found& found) {
  require(fit.findings && fit.model.detector, "the fit has no findings yet; call assess() first");
  const ColumnCursor scores = score_cursor(*fit.findings);
  const Index lags = fit.model.structure.lags;
  for (Index row = 0; row < scores.size();) {
    if (!(scores[row++] > 1)) continue;
    Event event{.start = row - 1, .end = row - 1, .peak = scores[row - 1]};
    for (; row < scores.size() && row <= event.end + lags; ++row) {
      const double score = scores[row];
      if (std::isnan(score)) break;
      if (score <= 1) continue;
      event.end = row;
      event.peak = std::max(event.peak, score);
    }
    found(event);
  }
}

/// The `most` stretches with the highest peaks, in the order of time. A tie goes to the earlier.
std::vector<Event> highest_stretches(const Fit& fit, Index most) {
  const auto is_higher = [](const Event& first, const Event& second) {
    return std::pair(first.peak, second.start) > std::pair(second.peak, first.start);
  };
  std::vector<Event> heap;
  for_flagged_stretches(fit, [&](const Event& event) {
    if (std::ssize(heap) >= most) {
      if (heap.empty() || !is_higher(event, heap.front())) return;
      std::ranges::pop_heap(heap, is_higher);
      heap.pop_back();
    }
    heap.push_back(event);
    std::ranges::push_heap(heap, is_higher);
  });
  std::ranges::sort(heap, {}, &Event::start);
  return heap;
}

/// Runs the model freely through an event, from the rows before it. Readings that return to that
/// path were off. If they stay away and the plant goes on from them, its state was pushed.
class EventReader {
 public:
  explicit EventReader(const Fit& fit)
      : findings_(*fit.findings),
        detector_(*fit.model.detector),
        names_(fit.model.states),
        scores_(score_cursor(findings_)),
        predictor_(make_predictor(fit.model)),
        follower_(*predictor_, fit.dataset),
        limit_(static_cast<double>(names_.size()) + 5 * std::sqrt(2 * names_.size()) + 5) {}

  void describe(Event& event) {
    follower_.move_to(event.start, predictor_->warm_up());
    const std::unique_ptr<FreeRun> free = predictor_->run_on();
    Vector pushes = Vector::Zero(std::ssize(names_));
    Vector errors = pushes;
    for (Index row = event.start; row <= event.end; ++row) {
      advance(*free);
      pushes += miss_.cwiseQuotient(detector_.noise).cwiseAbs2();
      errors += away_.cwiseQuotient(detector_.noise).cwiseAbs2();
    }
    const double away = size(away_);
    const auto steps = static_cast<double>(event.end - event.start + 1);
    if (away <= steps * limit_ && size(away_ - miss_) > 4 * away + limit_) {
      event.kind = EventKind::kReading;
    } else if (event.end + 1 < scores_.size() && !std::isnan(scores_[event.end + 1])) {
      advance(*free);
      if (size(away_) > 4 * size(miss_) + limit_) {
        event.kind = EventKind::kDisturbance;
      } else if (predictor_->screens_readings() && away > 4 * size(away_) + limit_) {
        event.kind = EventKind::kReading;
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

  /// Predicts the next row from the readings, and by the free run. What is unknown counts as zero.
  void advance(FreeRun& free) {
    miss_.setZero(std::ssize(names_));
    if (follower_.advance()) miss_ = predictor_->standardised();
    const Row row = follower_.row();
    away_ = Eigen::Map<const Vector>(row.data(), miss_.size()) - free.next(row);
    away_ = away_.array().isNaN().select(0, away_);
  }

  /// How many of the event's rows each state was stuck in.
  [[nodiscard]] Vector stuck_rows(const Event& event) const {
    Vector counts = Vector::Zero(std::ssize(names_));
    for (const auto& [state, rows] : findings_.stuck) {
      auto range = std::ranges::upper_bound(rows, event.start, {}, &Range::end);
      for (; range != rows.end() && range->begin <= event.end; ++range) {
        counts[state] += static_cast<double>(std::min(range->end, event.end + 1) -
                                             std::max(range->begin, event.start));
      }
    }
    for (Index col = 1; col < findings_.on_disk.cols(); ++col) {
      const ColumnCursor bits(findings_.on_disk, col);
      for (Index row = event.start; row <= event.end; ++row) {
        for (auto rest = static_cast<std::uint64_t>(bits[row]); rest != 0; rest &= rest - 1) {
          ++counts[(col - 1) * kStuckStatesPerColumn + std::countr_zero(rest)];
        }
      }
    }
    return counts;
  }

  const Findings& findings_;
  const Detector& detector_;
  const std::vector<std::string>& names_;
  ColumnCursor scores_;
  std::unique_ptr<Predictor> predictor_;
  LogFollower follower_;
  Vector miss_;   // the innovation
  Vector away_;   // the readings less the free run
  double limit_;  // five standard deviations above the size of plain noise
};

}  // namespace

std::string_view to_string(EventKind kind) {
  if (kind == EventKind::kDisturbance) return "disturbance";
  return kind == EventKind::kReading ? "reading" : "unknown";
}

Index event_count(const Fit& fit) {
  Index count = 0;
  for_flagged_stretches(fit, [&](const Event&) { ++count; });
  return count;
}

std::vector<Event> events(const Fit& fit, const EventOptions& options) {
  constexpr Index kEventsPerTask = 256;
  std::vector<Event> found;
  if (options.most) {
    found = highest_stretches(fit, *options.most);
  } else {
    for_flagged_stretches(fit, [&](const Event& event) { found.push_back(event); });
  }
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
