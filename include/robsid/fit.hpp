#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "robsid/constraints.hpp"
#include "robsid/dataset.hpp"
#include "robsid/findings.hpp"
#include "robsid/model.hpp"
#include "robsid/regress.hpp"
#include "robsid/types.hpp"

namespace robsid {

enum class Method : std::uint8_t {
  kAuto,          ///< Least squares on the steps that it finds healthy; indifferent to units.
  kSumOfNorms,    ///< The paper's problem (1), unscaled and unscreened.
  kL1,            ///< The sum of absolute entries, for attacks that hit single channels.
  kLeastSquares,  ///< The baseline.
};

/// "auto", "sum-of-norms", "l1" or "least-squares".
std::string_view to_string(Method method);
/// Throws InputError, listing the names, if `name` is none of them.
Method parse_method(std::string_view name);

/// Whether a model has some property.
enum class Choice : std::uint8_t {
  kDefault,  ///< As kAuto where the fit chooses the kind of model or the order, and else as kNo.
  kNo,
  kYes,
  kAuto,  ///< The log decides.
};

/// The default method chooses the structure unless `lags`, `input_lags`, `order` or a known entry
/// fixes it. The other methods take one lag by default.
struct FitOptions {
  Method method = Method::kAuto;
  std::optional<Index> lags{};
  bool choose_lags = false;           ///< Sets `lags`, from 1 to 20, by held-out prediction.
  std::optional<Index> input_lags{};  ///< By default `lags`.
  std::vector<Index> delay{};         ///< Steps of dead time: one per input, one for all, or none.
  bool choose_delay = false;          ///< Finds the dead times, also where the lags are given.
  std::optional<Index> order{};       ///< The states of a state-space model.
  bool choose_order = false;          ///< A state-space model, with the order that predicts best.
  Choice direct = Choice::kDefault;   ///< Whether D is fitted.
  Choice stable = Choice::kDefault;   ///< Whether the poles are held inside the unit circle.
  bool offset = true;
  Constraints constraints{};
  double false_alarm_rate = kFalseAlarmRate;  ///< For scoring new logs; the model keeps it.
  Stopping stopping{};
  int threads = 0;  ///< 0 for all cores. The result does not depend on it.
  Progress progress{};
};

/// A structure that was compared with others.
struct Candidate {
  Structure structure{};
  /// Its prediction error as a share of the outputs' spread, with the price of its coefficients.
  double error = 0;
  bool chosen = false;
};

/// How a fit came by its structure.
struct Selection {
  std::vector<Candidate> candidates{};  ///< Empty if one lag was plainly adequate.
  bool free_run = false;  ///< Whether they were judged by their free run, or else one step ahead.
  std::vector<std::string> feedback{};  ///< The inputs that answer the outputs, as in a loop.
  /// Per output, how well the chosen structure predicts held-out rows, as 100 (1 - |y - yhat| /
  /// |y - mean y|). Empty without candidates.
  Vector held_out_fit{};
};

struct Fit {
  Model model{};
  Method method = Method::kAuto;
  Status status = Status::kOptimal;  ///< Unless converged(status), `model` is only a last iterate.
  double objective = 0;              ///< The method's loss (for auto, the fitted steps' squares).
  double lower_bound = 0;            ///< No model of this structure has a smaller loss.
  int iterations = 0;
  Index steps = 0;          ///< The usable steps.
  Index missing_steps = 0;  ///< The steps that a missing value made unusable.
  std::vector<Notice> notices{};
  Dataset dataset{};          ///< The log that was fitted.
  Constraints constraints{};  ///< What the model was held to.
  /// From the default method, or from assess(). The model has its detector whenever this is set.
  std::optional<Findings> findings{};
  std::optional<Selection> selection{};  ///< Set if the fit chose any part of the structure.
};

/// Identifies x[t+1] = A x[t] + B u[t] + offset + d[t] from the steps that cross no missing value,
/// gap in time or seam between runs. Memory beyond the dataset does not grow with the lags.
/// Throws InputError if an option is out of range or the steps are too few, and
/// InfeasibleError if the log contradicts the constraints.
Fit fit(const Dataset& dataset, const FitOptions& options = {});

/// The fit with its findings, its model's detector and the notices that come with them. The default
/// method has these already. For the others they cost about as much as a default fit, and follow
/// the same rule. It takes the false-alarm rate, threads and progress from `options`.
Fit assess(Fit fit, const FitOptions& options = {});

struct EventOptions {
  std::optional<Index> most{};  ///< Keeps only so many, with the highest peaks.
  int threads = 0;
};

/// The stretches of flagged steps, in the order of time. Throws InputError without findings.
std::vector<Event> events(const Fit& fit, const EventOptions& options = {});
Index event_count(const Fit& fit);

/// The estimated d of the step that ends at each row, rows by n; NaN where no usable step ends.
Matrix disturbances(const Fit& fit, int threads = 0);
/// The same for some of the rows.
Matrix disturbances(const Fit& fit, Range rows, int threads = 0);

}  // namespace robsid
