#include "fit.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <memory>

#include "commands.hpp"
#include "csv_output.hpp"
#include "memory_limit.hpp"
#include "robsid/errors.hpp"
#include "robsid/files.hpp"
#include "robsid/model_file.hpp"
#include "robsid/report.hpp"
#include "robsid/summary.hpp"

namespace robsid::cli {
namespace {

std::string report_title(const std::vector<std::string>& logs) {
  if (logs[0] == "-") return ReportOptions().title;
  const std::string first = std::filesystem::path(logs[0]).filename().string();
  return logs.size() == 1 ? first : fmt::format("{} and {} more", first, logs.size() - 1);
}

/// The summary or the JSON, with the figures on the held-out rows if there are any.
std::string fit_result(const FitArguments& given, const Fit& fit,
                       const std::optional<Dataset>& whole_log, Session& session) {
  const int threads = given.fit.log.threads;
  std::optional<Validation> holdout;
  if (whole_log) {
    holdout = validate(fit.model, *whole_log,
                       {.first_row = fit.dataset.signals.rows(),
                        .threads = threads,
                        .progress = session.progress()});
  }
  if (given.json) return to_json(fit, threads, holdout);
  return summary(fit, threads) + (holdout ? '\n' + summary(*holdout) : "");
}

ExitStatus run_fit(const FitArguments& given, Session& session) {
  if (given.each) return run_fit_each(given, session);
  check_outputs(std::array{given.output, given.steps, given.report}, input_files(given.fit));
  if (given.steps == "-" && (given.output == "-" || given.json)) {
    throw InputError("--steps - needs standard output to itself, without --json or -o -");
  }
  if (given.report == "-") throw InputError("--report needs a file");
  std::optional<Dataset> whole_log;
  const Fit fit = fit_logs(given.fit, session, [&](Dataset log) {
    if (!given.holdout) return log;
    return without_holdout(whole_log.emplace(std::move(log)), *given.holdout);
  });
  const int threads = given.fit.log.threads;
  if (!converged(fit.status)) {
    session.print(fit_result(given, fit, std::nullopt, session));
    session.error(fmt::format("the fit did not converge ({})", to_string(fit.status)));
    return kFailed;
  }
  if (!given.steps.empty() && given.steps != "-") output_steps(given.steps, fit, threads, session);
  if (!given.report.empty()) {
    write_file(given.report, html_report(fit, {.title = report_title(given.fit.logs),
                                               .whole_log = whole_log,
                                               .threads = threads,
                                               .progress = session.progress()}));
  }
  if (given.output == "-") {
    session.print(to_json(fit.model));
    return kDone;
  }
  const std::string result = fit_result(given, fit, whole_log, session);
  Session::check_interrupt();
  // Files come first, so that a reader who closes the pipe early does not prevent them.
  if (!given.output.empty()) save(fit.model, given.output);
  if (given.steps == "-") {
    output_steps(given.steps, fit, threads, session);
  } else {
    session.print(result);
  }
  return kDone;
}

}  // namespace

Command fit_command() {
  const auto given = std::make_shared<FitArguments>();
  std::vector<Flag> flags = {
      {"-o,--output", &given->output, "MODEL.json", "Save the model; - prints only the model"},
      {"--report", &given->report, "R.html", "Write the finding and its evidence as a web page"},
      {"--holdout", &given->holdout, "SHARE", "Test the model on this share of the last rows"},
      {"--steps", &given->steps, "FILE", "Write each step's score, flag and disturbance as CSV"},
      {"--false-alarm-rate", &given->fit.fit.false_alarm_rate, "SHARE",
       "Of the saved model's alarms on healthy steps (default: 0.001)"},
      {"--memory", &given->memory, "SIZE",
       "A larger log is kept on disk (default: half of what is allowed)"},
      {"--each", &given->each, "", "A model per log, or per value of --run; outputs are folders"},
      {"--json", &given->json, "", "Print one JSON object in place of the summary"}};
  add_fit_flags(flags, given->fit, "the log decides");
  return {.name = "fit",
          .summary = "Find a model from logs in which some steps were hit",
          .flags = flags,
          .run =
              [given](Session& session) {
                given->fit.log.memory = memory_limit(*given);
                return run_fit(*given, session);
              },
          .examples =
              "Examples:\n"
              "  robsid fit plant.csv --outputs level --inputs valve,heater -o model.json\n"
              "  robsid fit run*.csv --states 'L_T*' --inputs 9-12 --lags 2 --json\n"
              "  robsid fit --each fleet/*.csv -o models"};
}

}  // namespace robsid::cli
