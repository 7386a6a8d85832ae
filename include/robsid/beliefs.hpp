#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "robsid/constraints.hpp"
#include "robsid/dataset.hpp"
#include "robsid/fit.hpp"

namespace robsid {

/// The steps that end at the rows from `from` to `to`, both included and written as find_row()
/// takes them. One empty end stands for that end of the other's run, and two for the whole log.
struct Period {
  std::string from{};
  std::string to{};
};

/// The coefficient of `regressor` in the equation of `state`. The regressor is "offset" or a name
/// from regressor_names(); a signal's plain name stands for all its lags if the value is zero.
/// "*" stands for all states, or for all regressors but the offset.
struct KnownEntry {
  std::string state{};
  std::string regressor{};
  double value = 0;
};

struct NormBound {
  Period period{};
  double bound = 0;
};

/// A number for one state, or for all if `state` is "*".
struct StateValue {
  std::string state{};
  double value = 0;
};

/// Constraints in a log's own column names and times. Where two statements speak of the same entry
/// or channel the later one holds; where two bound the same step, the tighter one.
struct Beliefs {
  std::vector<KnownEntry> known{};
  std::vector<Period> trusted{};
  std::vector<NormBound> max_norm{};
  std::vector<StateValue> lower{};
  std::vector<StateValue> upper{};
  std::vector<std::vector<StateValue>> directions{};  ///< States that are left out are zero.
  std::vector<std::string> channels{};
  std::optional<double> noise_bound{};
};

/// Reads the JSON of a constraints file. Throws InputError, naming the field, for anything that it
/// does not know: a misspelt belief is never passed over.
Beliefs beliefs_from_json(std::string_view text);
Beliefs load_beliefs(const std::filesystem::path& path);

/// From "FROM..TO", "..TO", "FROM.." or a single time.
Period parse_period(std::string_view text);

/// The constraints that the beliefs state for a fit of `dataset` with these options.
/// Throws InputError for a name or a time that the log does not have.
Constraints resolve(const Beliefs& beliefs, const Dataset& dataset, const FitOptions& options);

}  // namespace robsid
