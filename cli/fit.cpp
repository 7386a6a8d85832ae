#include <fmt/core.h>

#include <array>
#include <memory>

#include "commands.hpp"
#include "fit_flags.hpp"
#include "robsid/model_file.hpp"
#include "robsid/summary.hpp"

namespace robsid::cli {
namespace {

struct FitArguments {
  FitFlags fit{};
  std::string output{};
  bool json = false;
};

ExitStatus run_fit(const FitArguments& given, Session& session) {
  check_outputs(std::array{given.output}, input_files(given.fit));
  const Fit fit = fit_logs(given.fit, session);
  const int threads = given.fit.log.threads;
  if (!converged(fit.status)) {
    session.print(given.json ? to_json(fit, threads) : summary(fit, threads));
    session.error(fmt::format("the fit did not converge ({})", to_string(fit.status)));
    return kFailed;
  }
  if (given.output == "-") {
    session.print(to_json(fit.model));
    return kDone;
  }
  const std::string result = given.json ? to_json(fit, threads) : summary(fit, threads);
  Session::check_interrupt();
  // Files come first, so that a reader who closes the pipe early does not prevent them.
  if (!given.output.empty()) save(fit.model, given.output);
  session.print(result);
  return kDone;
}

}  // namespace

Command fit_command() {
  const auto given = std::make_shared<FitArguments>();
  std::vector<Flag> flags = {
      {"-o,--output", &given->output, "MODEL.json", "Save the model; - prints only the model"},
      {"--json", &given->json, "", "Print one JSON object in place of the summary"}};
  add_fit_flags(flags, given->fit);
  return {.name = "fit",
          .summary = "Find A and B from logs in which some steps were hit",
          .flags = flags,
          .run = [given](Session& session) { return run_fit(*given, session); },
          .examples =
              "Examples:\n"
              "  robsid fit plant.csv --inputs valve,heater -o model.json\n"
              "  robsid fit run*.csv --states 'L_T*' --inputs 9-12 --lags 2 --json"};
}

}  // namespace robsid::cli
