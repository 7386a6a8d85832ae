#pragma once

#include <functional>
#include <string>
#include <vector>

#include "belief_flags.hpp"
#include "command.hpp"
#include "robsid/fit.hpp"
#include "robsid/log.hpp"

namespace robsid::cli {

/// What every command that fits a model to logs asks for.
struct FitFlags {
  std::vector<std::string> logs{};
  LogOptions log{};
  FitOptions fit{};
  BeliefFlags beliefs{};
  std::string method{to_string(FitOptions().method)};
  // Each of these is empty unless it was given, and may be "auto".
  std::string lags{};
  std::string order{};
  std::vector<std::string> delay{};
  std::string direct{};
  std::string stable{};
  Index every = 1;
  bool no_offset = false;
};

/// Adds the logs, the method, the model's structure and the flags of add_log_flags(). The help
/// gives `default_lags` as the default of --lags.
void add_fit_flags(std::vector<Flag>& flags, FitFlags& given, const std::string& default_lags);

/// The files that the flags read, which no output may replace.
std::vector<std::string> input_files(const FitFlags& given);

/// Throws InputError if the method is unknown, or a flag of the structure has no such value.
FitOptions fit_options(const FitFlags& given, Session& session);

/// Thins and fits a log, and assesses a fit that converged. `part` picks the rows to fit.
Fit fit_log(Dataset dataset, Index every, FitOptions options, const Beliefs& stated,
            const std::function<Dataset(Dataset)>& part);

/// Reads the logs, calls fit_log() and prints the notices.
Fit fit_logs(const FitFlags& given, Session& session,
             const std::function<Dataset(Dataset)>& part = std::identity());

}  // namespace robsid::cli
