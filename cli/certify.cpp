#include "robsid/certify.hpp"

#include <fmt/core.h>

#include <array>
#include <memory>

#include "commands.hpp"
#include "fit_flags.hpp"
#include "robsid/errors.hpp"

namespace robsid::cli {
namespace {

struct CertifyArguments {
  FitFlags fit{};
  CertifyOptions options{};
  std::vector<std::string> attacked{};
  std::string output{};
  bool json = false;
};

/// The rows of lists such as "12,40..55", in the log's own stamps if it has them.
Mask listed_rows(const Dataset& dataset, const std::vector<std::string>& lists) {
  Mask rows = Mask::Constant(dataset.signals.rows(), false);
  for (std::string_view list : lists) {
    while (!list.empty()) {
      const std::string_view period = list.substr(0, list.find(','));
      list.remove_prefix(std::min(list.size(), period.size() + 1));
      const std::size_t dots = period.find("..");
      const Index first = find_row(dataset, period.substr(0, dots));
      const Index last =
          dots == std::string_view::npos ? first : find_row(dataset, period.substr(dots + 2));
      if (last < first) throw InputError(fmt::format("--attacked {} runs backwards", period));
      rows.segment(first, last + 1 - first) = true;
    }
  }
  return rows;
}

FitFlags with_certifiable_defaults(FitFlags flags) {
  if (flags.lags.empty() && flags.order.empty()) flags.lags = "1";
  if (flags.direct.empty()) flags.direct = "no";
  return flags;
}

ExitStatus run_certify(const CertifyArguments& given, Session& session) {
  if (given.output == "-") throw InputError("--output needs a file; --json prints the claims");
  check_outputs(std::array{given.output}, input_files(given.fit));
  const Fit fit = fit_logs(with_certifiable_defaults(given.fit), session);
  if (!converged(fit.status)) {
    session.error(fmt::format("the fit did not converge ({})", to_string(fit.status)));
    return kFailed;
  }
  CertifyOptions options = given.options;
  options.bounds.threads = given.fit.log.threads;
  options.bounds.progress = session.progress();
  if (!given.attacked.empty()) options.attacked = listed_rows(fit.dataset, given.attacked);
  const Certificate certificate = certify(fit, options);
  if (!given.output.empty()) save_evidence(certificate, given.output);
  session.print(given.json ? to_json(certificate) : to_text(certificate));
  if (!given.json && !options.max_attacks) {
    session.note("--max-attacks and --noise-bound give a radius that contains the true system");
  }
  return kDone;
}

}  // namespace

Command certify_command() {
  const auto given = std::make_shared<CertifyArguments>();
  CertifyOptions& options = given->options;
  std::vector<Flag> flags = {
      {"--max-attacks", &options.max_attacks, "K",
       "Assume that at most K steps exceed the noise bound"},
      {"--noise-bound", &options.noise_bound, "E",
       "Bounds a clean step's disturbance: its norm, or each state's (0.1,2)"},
      {"--attacked", &given->attacked, "ROWS",
       "Test the null space property of these rows or times (12,40..55)"},
      {"--effort", &options.bounds.effort, "X", "Scales the work spent on bounds (default: 1)"},
      {"-o,--output", &given->output, "EVIDENCE.json", "Save the claims with their evidence"},
      {"--json", &given->json, "", "Print one JSON object in place of the text"}};
  add_fit_flags(flags, given->fit, "1");
  return {.name = "certify",
          .summary = "Fit logs, and prove what can be proved about the model",
          .flags = flags,
          .run = [given](Session& session) { return run_certify(*given, session); },
          .examples =
              "Examples:\n"
              "  robsid certify plant.csv --max-attacks 40 --noise-bound 0.05 -o evidence.json\n"
              "  robsid certify plant.csv --method sum-of-norms --attacked 120..135"};
}

}  // namespace robsid::cli
