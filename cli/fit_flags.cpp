#include "fit_flags.hpp"

#include "log_flags.hpp"
#include "numbers.hpp"
#include "robsid/errors.hpp"
#include "robsid/thin.hpp"
#include "structure_flags.hpp"

namespace robsid::cli {

void add_fit_flags(std::vector<Flag>& flags, FitFlags& given) {
  flags.insert(
      flags.end(),
      {{"LOG", &given.logs, "...", "Logs, a run each; - is standard input", true},
       {"--method", &given.method, "M",
        "auto, sum-of-norms, l1 or least-squares (default: " + given.method + ")"},
       {"--lags", &given.lags, "K", "Past states that predict the next, or auto (default: 1)"}});
  add_structure_flags(flags, given.fit.input_lags, given.fit.delay, given.no_offset);
  flags.push_back({"--every", &given.every, "K", "Use every K-th row of an oversampled log"});
  add_belief_flags(flags, given.beliefs);
  add_log_flags(flags, given.log);
}

std::vector<std::string> input_files(const FitFlags& given) {
  std::vector<std::string> files = given.logs;
  if (!given.beliefs.file.empty()) files.push_back(given.beliefs.file);
  return files;
}

FitOptions fit_options(const FitFlags& given, Session& session) {
  FitOptions options = given.fit;
  options.method = parse_method(given.method);
  options.choose_lags = given.lags == "auto";
  if (const auto lags = as_number<Index>(given.lags)) {
    options.lags = *lags;
  } else if (!options.choose_lags) {
    throw InputError("--lags is \"" + given.lags + "\", but must be a whole number or auto");
  }
  options.offset = !given.no_offset;
  options.threads = given.log.threads;
  options.progress = session.progress();
  return options;
}

Fit fit_log(Dataset dataset, Index every, FitOptions options, const Beliefs& stated,
            const std::function<Dataset(Dataset)>& part) {
  if (every != 1) dataset = thin(dataset, every, options.threads).dataset;
  dataset = part(std::move(dataset));
  options.constraints = resolve(stated, dataset, options);
  Fit result = fit(dataset, options);
  if (converged(result.status)) result = assess(std::move(result), options);
  return result;
}

Fit fit_logs(const FitFlags& given, Session& session, const std::function<Dataset(Dataset)>& part) {
  const FitOptions options = fit_options(given, session);
  const Beliefs stated = beliefs(given.beliefs);
  Fit result =
      fit_log(read_logs(given.logs, given.log, session), given.every, options, stated, part);
  session.note(result.notices);
  return result;
}

}  // namespace robsid::cli
