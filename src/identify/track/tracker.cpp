#include "robsid/tracker.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/require.hpp"
#include "core/valid_model.hpp"
#include "identify/structure.hpp"
#include "identify/track/correction.hpp"
#include "robsid/fit.hpp"
#include "robsid/score.hpp"

namespace robsid {
namespace {

/// A model from this few steps would be little more than interpolation.
Index least_tracked_steps(const Model& layout) {
  return 3 * coefficients(layout).cols() + layout.A.rows() + 10;
}

Model tracker_layout(const TrackerOptions& options) {
  const Index input_lags = options.input_lags.value_or(options.lags);
  const Index n = std::ssize(options.states);
  const Index m = std::ssize(options.inputs);
  require(n > 0, "a tracker needs the name of at least one state");
  const Dataset empty = make_dataset(Matrix(0, n), Matrix(0, m),
                                     {.states = options.states, .inputs = options.inputs});
  const Structure structure = checked_structure(empty, {.lags = options.lags,
                                                        .input_lags = input_lags,
                                                        .delay = options.delay,
                                                        .offset = options.offset});
  Model layout =
      make_model(empty, structure, Matrix::Zero(n, n * options.lags + m * input_lags + 1));
  layout.clock = options.clock;
  return layout;
}

}  // namespace

class Tracker::Engine {
 public:
  Engine(Model layout, std::optional<Index> window, Index first_row)
      : layout_(std::move(layout)),
        window_(window),
        history_(history(layout_.structure)),
        buffer_(std::ssize(layout_.states) + std::ssize(layout_.inputs), first_row),
        refitted_{first_row, first_row} {
    require_valid(layout_);
    require_lags_only(layout_.structure, "a tracker");
    const Index least = least_tracked_steps(layout_) + history_;
    require(window.value_or(least) >= least,
            "window is {}, but these columns and lags need at least {} rows", window.value_or(0),
            least);
  }

  void resume(const TrackerState& state) {
    const auto take = [&](Index row, const auto& action) {
      if (std::ranges::binary_search(state.gaps, row)) skip_gap();
      if (row < state.rows.rows()) action(std::span(&state.rows(row, 0), state.rows.cols()));
    };
    for (Index row = 0; row < state.refitted; ++row)
      take(row, [&](auto values) { append(values); });
    if (state.refitted > 0) refit();
    for (Index row = state.refitted; row <= state.rows.rows(); ++row)
      take(row, [&](auto values) { push(values); });
  }

  TrackedStep push(std::span<const double> row) {
    if (is_refit_due()) refit();  // after one that was cancelled
    append(row);
    TrackedStep step = fit_ ? update(*fit_) : TrackedStep{.score = NAN};
    step.refitted = is_refit_due();
    if (step.refitted) refit();
    return step;
  }

  void skip_gap() {
    buffer_.mark_gap();
    if (fit_) fit_->monitor.skip_gap();
  }

  [[nodiscard]] std::optional<Model> model() const {
    return fit_ ? std::optional(fit_->correction.model()) : std::nullopt;
  }
  [[nodiscard]] const Model& layout() const { return layout_; }
  [[nodiscard]] Index rows() const { return buffer_.rows().end; }

  [[nodiscard]] TrackerState state() const {
    const MatrixView rows = buffer_.view(buffer_.rows());
    TrackerState state{layout_,
                       window_,
                       refitted_.begin,
                       refitted_.size(),
                       Eigen::Map<const Matrix>(rows.data, rows.rows, rows.cols),
                       buffer_.gaps()};
    for (Index& gap : state.gaps) gap -= refitted_.begin;
    return state;
  }

  void set_execution(int threads, Progress progress) {
    threads_ = threads;
    progress_ = std::move(progress);
  }

 private:
  /// The last refit, and what has happened to it since.
  struct Running {
    Monitor monitor;
    Correction correction;
    std::vector<bool> kept{};  // for each row of the buffer, whether its step is in the model
    double flagged_share = 0;
    Index alarms = 0;
    Index last_flagged = -1;
  };

  void append(std::span<const double> row) {
    const Index columns = buffer_.view(buffer_.rows()).cols;
    require(std::ssize(row) == columns,
            "a row has {} values, but the tracker has {} states and inputs", row.size(), columns);
    buffer_.append(row);
  }

  TrackedStep update(Running& fit) {
    const Index row = rows() - 1;
    const std::optional<StepScore> score = fit.monitor.push(buffer_.row(row));
    TrackedStep step{.score = score ? score->spike : NAN};
    // A bad reading is also a regressor, and its leverage would excuse the misses that it causes.
    if (score && row - fit.last_flagged <= history_)
      step.score *= 1 + fit.correction.leverage(buffer_, row);
    step.flagged = step.score > 1;
    if (step.flagged) fit.last_flagged = row;
    if (score && score->alarm()) ++fit.alarms;
    fit.kept.push_back(score && !step.flagged);
    if (fit.kept.back()) fit.correction.add(buffer_, row, 1);

    const Index leaving = row - window_.value_or(row + 1) + history_;
    if (window_ && leaving >= refitted_.begin && fit.kept[leaving - refitted_.begin])
      fit.correction.add(buffer_, leaving, -1);
    return step;
  }

  [[nodiscard]] bool is_refit_due() const {
    constexpr Index kLeastRows = 8;
    const Index since = rows() - refitted_.end;
    if (since < std::max(kLeastRows, refitted_.size() / 16)) return false;
    if (!fit_ || since >= refitted_.size() / 4) return true;
    return static_cast<double>(fit_->alarms) >
           (1.5 * fit_->flagged_share + 0.1) * static_cast<double>(since);
  }

  /// Changes nothing if the fit throws.
  void refit() {
    const Range window{std::max(buffer_.rows().begin, rows() - window_.value_or(rows())), rows()};
    const Dataset dataset = buffer_.dataset(window, layout_);
    const Structure& structure = layout_.structure;
    if (usable_steps(dataset, structure).count < least_tracked_steps(layout_)) {
      fit_.reset();
    } else {
      const FitOptions execution{.threads = threads_, .progress = progress_};
      fit_ = start_from(fit(dataset, with_structure(structure, execution)), window);
    }
    refitted_ = window;
    buffer_.drop_before(window.begin);
  }

  [[nodiscard]] Running start_from(const Fit& batch, Range window) const {
    const Findings findings = batch.findings.value_or(Findings());
    Running fit{Monitor(batch.model), Correction(batch.model)};
    fit.flagged_share =
        static_cast<double>(findings.flagged.count()) / static_cast<double>(batch.steps);
    for (Index row = window.begin; row < window.end; ++row) {
      const double score = findings.scores[row - window.begin];
      fit.kept.push_back(score <= 1);
      if (score <= 1) fit.correction.add(buffer_, row, 1);
      if (score > 1) fit.last_flagged = row;
    }
    fit.correction.settle();
    for (Index row = window.end - history_; row < window.end; ++row) {
      if (buffer_.follows_gap(row)) fit.monitor.skip_gap();
      fit.monitor.push(buffer_.row(row));
    }
    if (buffer_.follows_gap(window.end)) fit.monitor.skip_gap();
    return fit;
  }

  Model layout_;
  std::optional<Index> window_;
  Index history_;
  RowBuffer buffer_;
  Range refitted_;  // the rows of the last refit; the buffer starts with them
  std::optional<Running> fit_;
  int threads_ = 0;
  Progress progress_;
};

Tracker::Tracker(const TrackerOptions& options)
    : engine_(std::make_unique<Engine>(tracker_layout(options), options.window, 0)) {}

Tracker::Tracker(const TrackerState& state)
    : engine_(std::make_unique<Engine>(state.layout, state.window, state.rows_before)) {
  require(state.rows_before >= 0 && state.refitted >= 0 && state.refitted <= state.rows.rows() &&
              std::ranges::is_sorted(state.gaps),
          "the tracker's state is damaged: its counts or gaps do not fit its {} rows",
          state.rows.rows());
  engine_->resume(state);
}

Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;
Tracker::~Tracker() = default;

void Tracker::set_execution(int threads, Progress progress) {
  engine_->set_execution(threads, std::move(progress));
}
TrackedStep Tracker::push(std::span<const double> row) { return engine_->push(row); }
void Tracker::skip_gap() { engine_->skip_gap(); }
std::optional<Model> Tracker::model() const { return engine_->model(); }
const Model& Tracker::layout() const { return engine_->layout(); }
Index Tracker::rows() const { return engine_->rows(); }
TrackerState Tracker::state() const { return engine_->state(); }

void track(Tracker& tracker, const Dataset& dataset,
           const std::function<void(Index, const TrackedStep&)>& on_row) {
  require_matching(tracker.layout(), dataset);
  const MatrixView signals = dataset.signals.view();
  std::vector<double> values(signals.cols);
  for (const Range& run : dataset.runs) {
    for (Index row = run.begin; row < run.end; ++row) {
      if ((row == run.begin && row > 0) || std::ranges::binary_search(dataset.time.gaps, row))
        tracker.skip_gap();
      for (Index col = 0; col < signals.cols; ++col) values[col] = signals(row, col);
      on_row(row, tracker.push(values));
    }
  }
}

}  // namespace robsid
