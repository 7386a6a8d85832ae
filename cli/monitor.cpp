#include <memory>

#include "commands.hpp"
#include "log_flags.hpp"
#include "robsid/model_file.hpp"
#include "robsid/watch.hpp"

namespace robsid::cli {
namespace {

struct MonitorArguments {
  std::string model{};
  std::string log = "-";
  WatchOptions options{};
  bool json = false;
};

ExitStatus run_monitor(const MonitorArguments& given, Session& session) {
  WatchOptions options = given.options;
  // No progress line: the stream has no end, and alarms share the terminal.
  options.log.progress = [](std::string_view /*stage*/, double /*done*/) {
    Session::check_interrupt();
    return true;
  };
  options.on_alarm = [&](const Alarm& alarm) {
    session.print(given.json ? to_json(alarm) : summary(alarm));
  };
  options.on_bad_row = [&](Index line, std::string_view problem) {
    session.note("skipped line " + std::to_string(line) + ": " + std::string(problem));
  };
  options.on_idle = [&] { session.flush(); };
  try {
    const WatchTotals totals = watch(load_model(given.model), given.log, options);
    session.flush();
    session.note(summary(totals));
    return totals.alarms > 0 ? kAlarm : kDone;
  } catch (const OutputClosed&) {
    return kAlarm;  // Nothing but an alarm is ever printed.
  }
}

}  // namespace

Command monitor_command() {
  const auto given = std::make_shared<MonitorArguments>();
  std::vector<Flag> flags = {
      {"MODEL", &given->model, "FILE", "A model from robsid fit -o", true},
      {"LOG", &given->log, "FILE", "Delimited text (default: -, standard input)"},
      {"--false-alarm-rate", &given->options.false_alarm_rate, "P",
       "The share of healthy steps that may alarm (default: the model's)"},
      {"--json", &given->json, "", "Print a JSON object per line"}};
  add_log_flags(flags, given->options.log);
  return {.name = "monitor",
          .summary = "Score rows as they arrive, and print each alarm at once",
          .flags = flags,
          .run = [given](Session& session) { return run_monitor(*given, session); },
          .examples =
              "The exit status is 3 if there was an alarm.\n\n"
              "Examples:\n"
              "  tail -n +1 -f plant.csv | robsid monitor model.json\n"
              "  robsid monitor model.json tuesday.csv --json"};
}

}  // namespace robsid::cli
