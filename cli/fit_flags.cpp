#include "fit_flags.hpp"

#include "log_flags.hpp"
#include "numbers.hpp"
#include "robsid/errors.hpp"
#include "robsid/thin.hpp"
#include "structure_flags.hpp"

namespace robsid::cli {
namespace {

Index whole_number(const std::string& flag, const std::string& text) {
  if (const auto number = as_number<Index>(text)) return *number;
  throw InputError(flag + " is \"" + text + "\", but must be a whole number or auto");
}

/// Empty for "auto" and where the flag was not given.
std::optional<Index> fixed_number(const std::string& flag, const std::string& text) {
  if (text.empty() || text == "auto") return {};
  return whole_number(flag, text);
}

std::vector<Index> listed_delays(const std::vector<std::string>& lists) {
  std::vector<Index> delays;
  for (const std::string& list : lists) {
    for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
      end = list.find(',', begin);
      delays.push_back(whole_number("--delay", list.substr(begin, end - begin)));
    }
  }
  return delays;
}

Choice parse_choice(const std::string& flag, const std::string& text) {
  if (text.empty()) return Choice::kDefault;
  if (text == "yes") return Choice::kYes;
  if (text == "no") return Choice::kNo;
  if (text == "auto") return Choice::kAuto;
  throw InputError(flag + " is \"" + text + "\", but must be yes, no or auto");
}

}  // namespace

void add_fit_flags(std::vector<Flag>& flags, FitFlags& given, const std::string& default_lags) {
  flags.insert(
      flags.end(),
      {{"LOG", &given.logs, "...", "Logs, a run each; - is standard input", true},
       {"--method", &given.method, "M",
        "auto, sum-of-norms, l1 or least-squares (default: " + given.method + ")"},
       {"--lags", &given.lags, "K",
        "Past outputs that predict the next, or auto (default: " + default_lags + ")"},
       {"--order", &given.order, "K", "A state-space model with K states, or auto"},
       {"--direct", &given.direct, "WORD", "Whether inputs act at once: yes, no or auto"},
       {"--stable", &given.stable, "WORD", "Whether stability is enforced: yes, no or auto"}});
  add_structure_flags(flags, given.fit.input_lags, &given.delay, given.no_offset);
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
  options.lags = fixed_number("--lags", given.lags);
  options.choose_order = given.order == "auto";
  options.order = fixed_number("--order", given.order);
  options.choose_delay = given.delay == std::vector<std::string>{"auto"};
  if (!options.choose_delay) options.delay = listed_delays(given.delay);
  options.direct = parse_choice("--direct", given.direct);
  options.stable = parse_choice("--stable", given.stable);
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
