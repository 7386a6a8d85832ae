#include "fit_flags.hpp"

#include "log_flags.hpp"

namespace robsid::cli {

void add_fit_flags(std::vector<Flag>& flags, FitFlags& given) {
  flags.insert(
      flags.end(),
      {{"LOG", &given.logs, "...", "Logs, a run each; - is standard input", true},
       {"--method", &given.method, "M",
        "sum-of-norms, l1 or least-squares (default: " + given.method + ")"},
       {"--lags", &given.fit.lags, "K", "Past states that predict the next (default: 1)"},
       {"--input-lags", &given.fit.input_lags, "K", "Past inputs (default: as --lags)"},
       {"--delay", &given.fit.delay, "STEPS", "Dead time: one number, or one per input (3,0)"},
       {"--no-offset", &given.no_offset, "", "Fit no constant term"}});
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
  options.offset = !given.no_offset;
  options.threads = given.log.threads;
  options.progress = session.progress();
  return options;
}

Fit fit_logs(const FitFlags& given, Session& session) {
  FitOptions options = fit_options(given, session);
  const Beliefs stated = beliefs(given.beliefs);
  const Dataset dataset = read_logs(given.logs, given.log, session);
  options.constraints = resolve(stated, dataset, options);
  Fit result = fit(dataset, options);
  session.note(result.notices);
  return result;
}

}  // namespace robsid::cli
