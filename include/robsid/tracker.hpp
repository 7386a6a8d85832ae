#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "robsid/dataset.hpp"
#include "robsid/model.hpp"

namespace robsid {

/// The version of the tracker's state that this library writes, and the newest that it reads.
inline constexpr int kTrackerFormatVersion = 1;

struct TrackerOptions {
  std::vector<std::string> states{};  ///< A name per state; at least one.
  std::vector<std::string> inputs{};
  /// The model follows the last so many rows. Without it the window grows, and all rows are kept.
  std::optional<Index> window{};
  Index lags = 1;
  std::optional<Index> input_lags{};  ///< By default `lags`.
  std::vector<Index> delay{};         ///< Steps of dead time: one per input, one for all, or none.
  bool offset = true;
  Clock clock{};  ///< Handed on to the model.
};

/// All that a tracker needs to go on: the rows since the start of the window that it last refitted.
struct TrackerState {
  Model layout{};  ///< The names, structure and clock. Its coefficients are zero.
  std::optional<Index> window{};
  Index rows_before = 0;  ///< How many rows came before `rows`.
  Index refitted = 0;     ///< How many of `rows` the last refit saw.
  Matrix rows{};          ///< The states and then the inputs; NaN where missing.
  std::vector<Index>
      gaps{};  ///< The `rows` that follow a gap, ascending; the last may be the next.
};

/// What a tracker made of one row.
struct TrackedStep {
  /// A multiple of the limit for healthy steps. NaN if no usable step ends here, or there is no
  /// model yet.
  double score = 0;
  bool flagged = false;   ///< The step was kept out of the model.
  bool refitted = false;  ///< The whole window was fitted afresh.
};

/// The default fit, online. Each step that passes the last refit's test updates the model by least
/// squares, and is taken out again when it leaves the window. The window is refitted after a
/// quarter of its length, or a sixteenth while alarms are unusually many. So a row costs
/// O((n + p)^2) on average, and a plant that has changed takes over once it fills most of the
/// window.
class Tracker {
 public:
  /// Throws InputError if an option is out of range.
  explicit Tracker(const TrackerOptions& options);
  /// Goes on exactly as the tracker that gave `state` would have. It costs one refit.
  explicit Tracker(const TrackerState& state);
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;
  ~Tracker();

  /// For the refits: 0 threads is all cores. A refit that is cancelled loses no row.
  void set_execution(int threads, Progress progress);

  /// Takes the next row: the states and then the inputs, NaN where missing.
  TrackedStep push(std::span<const double> row);
  /// The next row follows a gap in time, or starts another run.
  void skip_gap();

  /// The current model, with the alarm limits of the last refit. Empty while the window holds too
  /// few usable steps.
  [[nodiscard]] std::optional<Model> model() const;
  [[nodiscard]] const Model& layout() const;
  [[nodiscard]] Index rows() const;  ///< How many it has taken in all.
  [[nodiscard]] TrackerState state() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

/// Pushes the rows of a log with the tracker's columns, with its gaps and the seams of its runs.
/// `on_row(row, step)` is called after each.
void track(Tracker& tracker, const Dataset& dataset,
           const std::function<void(Index, const TrackedStep&)>& on_row);

/// Versioned JSON that round-trips every double. Reading throws InputError if it is damaged or
/// newer than this library, and saving is atomic.
std::string to_json(const TrackerState& state);
TrackerState tracker_state_from_json(std::string_view text);
void save(const TrackerState& state, const std::filesystem::path& path);
TrackerState load_tracker_state(const std::filesystem::path& path);

/// A tracker's model at one moment, for one line of output.
struct TrackReport {
  Index row = 0;       ///< Counted from 1, over all that the tracker has taken.
  std::string time{};  ///< The row's label.
  Index flagged = 0;   ///< The steps flagged since the last report.
  Model model{};
};

std::string summary(const TrackReport& report);
std::string to_json(const TrackReport& report);

}  // namespace robsid
