#include "identify/innovation_passes.hpp"

#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "evaluate/alarm_limits.hpp"
#include "evaluate/drift_window.hpp"
#include "identify/robust/step_set.hpp"
#include "kernels/vector_map.hpp"
#include "model/log_follower.hpp"

namespace robsid {
namespace {

using robust::RowRule;

/// What a predictor needs of a model.
struct SentModel {
  Model model;

  friend void transfer(auto& wire, SentModel& sent) {
    Model& own = sent.model;
    wire(own.A, own.B, own.offset, own.inputs, own.structure, own.D, own.C, own.output_offset,
         own.K, own.noise_covariance);
  }
};

/// The two tests of a detector without leverage.
struct SentTests {
  Matrix whiten;
  Matrix drift;
  double spike_limit = 0;
  double drift_limit = 0;
};
ROBSID_WIRE(SentTests, whiten, drift, spike_limit, drift_limit)

/// Marks the rows of a segment's window that any of the rules names.
robust::Marks rows_named(const Segment& segment, std::span<const RowRule> rules) {
  robust::Marks marks(segment.window().signals.rows());
  for (const RowRule& rule : rules) {
    for (const Range& rows : rule.rows_in(segment)) std::fill_n(&marks[rows.begin], rows.size(), 1);
  }
  return marks;
}

Dataset without_stuck(const Segment& segment, const std::vector<RowRule>& stuck) {
  Dataset window = segment.window();
  if (stuck.empty()) return window;
  Eigen::MatrixXd values(window.signals.rows(), window.signals.cols());
  for (Index col = 0; col < values.cols(); ++col) {
    std::ranges::copy(window.signals.column(col), values.col(col).data());
  }
  for (const RowRule& rule : stuck) {
    for (const Range& rows : rule.rows_in(segment)) {
      values.col(rule.column).segment(rows.begin, rows.size()).setConstant(NAN);
    }
  }
  window.signals = make_dataset(values, {}, {.threads = 1}).signals;
  return window;
}

/// Calls visit(row, predictor) at each own row, until it returns false. The predictor is null
/// where no step ends.
template <class Visit>
void follow_segment(const Segment& segment, const Model& model, const std::vector<RowRule>& stuck,
                    const Visit& visit) {
  const Dataset window = without_stuck(segment, stuck);
  const std::unique_ptr<Predictor> predictor = make_predictor(model);
  LogFollower follower(*predictor, window);
  follower.move_to(segment.own().begin, predictor->warm_up());
  for (Index row = segment.own().begin; row < segment.own().end; ++row) {
    if (!visit(row, follower.advance() ? predictor.get() : nullptr)) return;
  }
}

Each<Index> balance_segment(const Segment& segment, const SentModel& sent,
                            const std::vector<RowRule>& rules) {
  // The median square of plain noise is 0.45 of its variance.
  const Vector limits = 2 * sent.model.noise_covariance.diagonal();
  std::vector<robust::Marks> held;
  for (const RowRule& rule : rules) held.push_back(rows_named(segment, {&rule, 1}));
  Each<Index> balance{std::vector<Index>(rules.size())};
  follow_segment(segment, sent.model, {}, [&](Index row, const Predictor* step) {
    for (std::size_t k = 0; step != nullptr && k < rules.size(); ++k) {
      if (!held[k][row]) continue;
      const double miss = step->innovation()[rules[k].column];
      balance.answers[k] += miss * miss > limits[rules[k].column] ? 1 : -1;
    }
    return true;
  });
  return balance;
}

std::vector<double> sample_segment(const Segment& segment, const SentModel& sent,
                                   const std::vector<RowRule>& stuck, Index stride, Index steps) {
  std::vector<double> values;
  if (segment.index() % stride != 0) return values;
  VectorMap whiten(whitener(sent.model.noise_covariance));
  follow_segment(segment, sent.model, stuck, [&](Index /*row*/, const Predictor* step) {
    if (step == nullptr) return true;
    const Eigen::Map<const Vector> white = whiten(step->standardised().data());
    const Vector& innovation = step->innovation();
    for (Index k = 0; k < white.size(); ++k) {
      values.push_back(std::isnan(innovation[k]) ? NAN : white[k]);
    }
    return --steps > 0;
  });
  return values;
}

/// Scores one step after another. A step's drift test comes half a window later.
class StepScorer {
 public:
  explicit StepScorer(const SentTests& tests)
      : tests_(tests),
        whiten_(tests.whiten),
        drift_(tests.drift),
        window_(kWindow, tests.whiten.rows(), 0) {}

  void add(const Vector& standardised, std::vector<float>& scores) {
    constexpr double kVastScore = 1e30;
    step_ = whiten_(standardised.data());
    const double spike = step_.squaredNorm() / tests_.spike_limit;
    scores.push_back(static_cast<float>(spike < kVastScore ? spike : kVastScore));
    if (!(spike <= 1)) return;
    passed_.push_back(std::ssize(scores) - 1);
    window_.push(step_, INFINITY);
    const double scale = window_.weight() / tests_.drift_limit;
    level_ = scale * window_.residual_sum().squaredNorm();
    // The drift's whitening only shrinks, and a level counts only above 1.
    if (level_ > 1) level_ = scale * drift_(window_.residual_sum().data()).squaredNorm();
    if (std::ssize(passed_) >= kWindow) settle(kWindow / 2, scores);
  }

  /// Ends a run. Its last steps share the last window, as its first did the first.
  void close(std::vector<float>& scores) {
    settle(0, scores);
    passed_.clear();
    settled_ = 0;
    window_.clear();
  }

 private:
  void settle(Index waiting, std::vector<float>& scores) {
    for (; settled_ + waiting < std::ssize(passed_); ++settled_) {
      if (level_ > 1) scores[passed_[settled_]] = static_cast<float>(level_);
    }
  }

  const SentTests& tests_;
  VectorMap whiten_;
  VectorMap drift_;
  DriftWindow window_;
  Vector step_;
  std::vector<Index> passed_;  // the steps of this run that passed the spike test
  Index settled_ = 0;          // how many of them have had their drift test
  double level_ = 0;
};

StepCounts score_segment_steps(Segment& segment, const SentModel& sent, const SentTests& tests,
                               const std::vector<RowRule>& stuck, const RowRule& trusted) {
  const robust::Marks is_stuck = rows_named(segment, stuck);
  const robust::Marks is_trusted = rows_named(segment, {&trusted, 1});
  robust::Marks scored(is_stuck.size());
  std::vector<float> scores;
  scores.reserve(segment.own().size());
  StepScorer scorer(tests);
  auto run = segment.window().runs.begin();
  follow_segment(segment, sent.model, stuck, [&](Index row, const Predictor* step) {
    for (; run->end <= row; ++run) scorer.close(scores);
    scored[row] = step != nullptr || is_stuck[row];
    if (step != nullptr) {
      scorer.add(step->standardised(), scores);
    } else if (is_stuck[row]) {
      scores.push_back(0);
    }
    return true;
  });
  scorer.close(scores);
  auto score = scores.begin();
  for (Index row = 0; row < std::ssize(scored); ++row) {
    if (is_stuck[row] && scored[row]) *score = std::max(*score, kStuckScore);
    if (is_trusted[row] && scored[row]) *score = std::min(*score, 1.0F);
    score += scored[row];
  }
  SegmentState& state = segment.edit();
  state = {.limits = std::move(state.limits),
           .own = {sent.model.structure, robust::stretches_of(scored)},
           .scores = std::move(scores)};
  return {std::ssize(state.scores),
          std::ranges::count_if(state.scores, [](float own) { return own > 1; })};
}

}  // namespace

std::vector<Index> balance_of_misses(SegmentedLog& log, const Model& model,
                                     const std::vector<RowRule>& rules) {
  return log.ask<balance_segment>(SentModel{model}, rules).answers;
}

Matrix sample_innovations(SegmentedLog& log, const Model& model,
                          const std::vector<RowRule>& stuck) {
  constexpr Index kStretches = 8;
  constexpr Index kSteps = 8'192;
  const Index segments = log.segmentation().count();
  const auto sample = [&](Index stride) {
    const Index chosen = (segments + stride - 1) / stride;
    const Index steps = segments == 1 ? log.segmentation().rows() : kSteps / chosen + 1;
    return log.ask<sample_segment>(SentModel{model}, stuck, stride, steps);
  };
  std::vector<double> values = sample((segments + kStretches - 1) / kStretches);
  const Index outputs = std::ssize(model.states);
  // The readings of a long log may all lie in other segments.
  if (segments > kStretches && std::ssize(values) < outputs * kSteps / kStretches)
    values = sample(1);
  return Eigen::Map<const Matrix>(values.data(), std::ssize(values) / outputs, outputs);
}

StepCounts score_innovations(SegmentedLog& log, const Model& model, const Detector& detector,
                             const std::vector<RowRule>& stuck, const Mask& trusted) {
  const SentTests tests{detector.whiten, detector.drift,
                        limit_at(detector.spike_tail, kFalseAlarmRate),
                        limit_at(detector.drift_tail, kFalseAlarmRate)};
  return log.ask<score_segment_steps>(SentModel{model}, tests, stuck, RowRule::of(trusted));
}

}  // namespace robsid
