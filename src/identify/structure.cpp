#include "identify/structure.hpp"

#include <algorithm>
#include <cmath>

#include "core/column_cursor.hpp"
#include "core/names.hpp"
#include "core/require.hpp"
#include "core/words.hpp"
#include "identify/tuning.hpp"
#include "model/state_space_predictor.hpp"
#include "robsid/limits.hpp"

namespace robsid {
namespace {

Index regressor_count(const Dataset& dataset, const Structure& structure) {
  return std::ssize(dataset.states) * structure.lags +
         std::ssize(dataset.inputs) * taps_per_input(structure) + (structure.offset ? 1 : 0);
}

bool fixes_lags(const FitOptions& options) {
  return options.lags || options.choose_lags || options.input_lags;
}

bool knows_entries(const Constraints& constraints) {
  return constraints.A.size() + constraints.B.size() + constraints.offset.size() > 0;
}

std::string missing_values_hint(const Dataset& dataset, Index lost) {
  Index worst = 0;
  Index most = -1;
  for (Index col = 0; col < dataset.signals.cols(); ++col) {
    const ColumnCursor values(dataset.signals, col);
    Index count = 0;
    for (Index row = 0; row < values.size(); ++row) count += std::isfinite(values[row]) ? 0 : 1;
    if (count > most) std::tie(worst, most) = std::pair(col, count);
  }
  return fmt::format("; missing values took {} steps, and \"{}\" has the most ({})", lost,
                     signal_name(dataset, worst), most);
}

}  // namespace

bool is_open(const FitOptions& options) {
  return options.method == Method::kAuto && !fixes_lags(options) && !wants_state_space(options) &&
         !knows_entries(options.constraints);
}

bool wants_state_space(const FitOptions& options) { return options.order || options.choose_order; }

bool chooses_delay(const FitOptions& options) {
  return options.choose_delay ||
         (options.delay.empty() && (is_open(options) || wants_state_space(options)));
}

Choice direct_choice(const FitOptions& options) {
  if (options.direct != Choice::kDefault) return options.direct;
  return is_open(options) || wants_state_space(options) ? Choice::kAuto : Choice::kNo;
}

Choice stable_choice(const FitOptions& options) {
  if (options.stable != Choice::kDefault) return options.stable;
  const bool chooses = is_open(options) || wants_state_space(options) || options.choose_lags;
  return chooses ? Choice::kAuto : Choice::kNo;
}

bool needs_contest(const FitOptions& options) {
  return is_open(options) || wants_state_space(options) || options.choose_lags ||
         options.choose_delay || options.direct == Choice::kAuto;
}

void require_compatible(const FitOptions& options) {
  const Constraints& constraints = options.constraints;
  require(!options.choose_lags || constraints.A.size() + constraints.B.size() == 0,
          "known entries of A or B fix the lags, so those cannot be chosen too");
  require(!options.choose_delay || options.delay.empty(), "delay cannot be both given and chosen");
  require(options.stable != Choice::kYes ||
              (options.method == Method::kAuto && !knows_entries(constraints)),
          "stable needs the method auto, and no known entries");
  if (!wants_state_space(options)) return;
  require(!options.order || (*options.order >= 1 && *options.order <= kMaxFittedOrder),
          "order is {}, but must be from 1 to {}", options.order.value_or(0), kMaxFittedOrder);
  require(!fixes_lags(options),
          "order asks for a state-space model, which has no lags; give either order or lags");
  require(
      options.method == Method::kAuto,
      "order asks for a state-space model, which the method {} cannot fit; use the method auto, "
      "or lags in place of order",
      to_string(options.method));
  require(stated(constraints).empty(),
          "a state-space model cannot honour constraints ({}), since its states are hidden; give "
          "lags in place of order",
          listed(stated(constraints)));
}

Index longest_history(const FitOptions& options) {
  // What is out of range is refused later.
  const Index lags =
      options.choose_lags ? tuning::kLags.back() : std::min(options.lags.value_or(1), kMaxLags);
  Index delay =
      options.delay.empty() ? 0 : std::clamp<Index>(std::ranges::max(options.delay), 0, kMaxDelay);
  if (chooses_delay(options)) delay = tuning::kLongestDelay;
  if (is_open(options) || wants_state_space(options))
    return delay + tuning::kMostDefaultLags + kSettlingRows;
  return std::max(lags, std::min(options.input_lags.value_or(lags), kMaxLags) + delay);
}

Structure checked_structure(const Dataset& dataset, const FitOptions& options) {
  const Index inputs = std::ssize(dataset.inputs);
  require(!dataset.states.empty() && std::ssize(dataset.states) + inputs == dataset.signals.cols(),
          "the dataset names {} states and {} inputs, but needs a state and has {} columns",
          dataset.states.size(), inputs, dataset.signals.cols());
  const Index lags = options.lags.value_or(1);
  Structure structure{lags, options.input_lags.value_or(lags), options.delay, options.offset,
                      options.direct == Choice::kYes};
  require(structure.lags >= 1 && structure.lags <= kMaxLags, "lags is {}, but must be from 1 to {}",
          structure.lags, kMaxLags);
  require(structure.input_lags >= 1 && structure.input_lags <= kMaxLags,
          "input_lags is {}, but must be from 1 to {}", structure.input_lags, kMaxLags);
  require(structure.delay.size() <= 1 || std::ssize(structure.delay) == inputs,
          "delay has {} entries, but there are {} inputs; give one for each, or one for all",
          structure.delay.size(), inputs);
  for (const Index delay : structure.delay) {
    require(delay == 0 || inputs > 0, "delay is {}, but the log has no inputs to delay", delay);
    require(delay >= 0 && delay <= kMaxDelay, "delay is {}, but must be from 0 to {}", delay,
            kMaxDelay);
  }
  structure.delay.resize(inputs, structure.delay.empty() ? 0 : options.delay[0]);
  require(regressor_count(dataset, structure) <= kMaxRegressors,
          "these columns and lags make {} regressors, and the limit is {}",
          regressor_count(dataset, structure), kMaxRegressors);
  return structure;
}

FitOptions with_structure(const Structure& structure, FitOptions options) {
  options.lags = structure.lags;
  options.input_lags = structure.input_lags;
  options.delay = structure.delay;
  options.offset = structure.offset;
  options.direct = structure.direct ? Choice::kYes : Choice::kNo;
  options.choose_lags = options.choose_delay = false;
  return options;
}

void require_enough_steps(const Dataset& dataset, const Structure& structure,
                          const UsableSteps& steps) {
  const Index needed = regressor_count(dataset, structure) + 1;
  if (steps.count >= needed) return;
  std::string hint;
  if (dataset.signals.cols() > dataset.signals.rows()) {
    hint = fmt::format("; rows are time, so with {} rows of {} columns the data may be transposed",
                       dataset.signals.rows(), dataset.signals.cols());
  } else if (steps.missing > 0) {
    hint = missing_values_hint(dataset, steps.missing);
  } else if (!dataset.time.gaps.empty()) {
    hint = fmt::format("; no step crosses one of the {} gaps in time", dataset.time.gaps.size());
  }
  throw TooFewSteps(fmt::format(
      "the log has {} usable steps, but {} states and {} inputs with lags = {} need at least {}{}",
      steps.count, dataset.states.size(), dataset.inputs.size(), structure.lags, needed, hint));
}

}  // namespace robsid
