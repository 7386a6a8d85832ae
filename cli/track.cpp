#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <memory>
#include <ranges>

#include "commands.hpp"
#include "log_flags.hpp"
#include "robsid/errors.hpp"
#include "robsid/model_file.hpp"
#include "robsid/row_reader.hpp"
#include "robsid/tracker.hpp"
#include "structure_flags.hpp"

namespace robsid::cli {
namespace {

struct TrackArguments {
  std::string log = "-";
  LogOptions reading{};
  TrackerOptions tracker{};
  std::optional<Index> lags{};
  bool no_offset = false;
  Index report_every = 100;
  std::string state{};
  std::string output{};
  bool json = false;
};

/// Prints the model every so many rows, and at the end.
class TrackPrinter {
 public:
  TrackPrinter(const TrackArguments& given, const Tracker& tracker, Session& session)
      : given_(given), tracker_(tracker), session_(session) {}

  void take(const TrackedStep& step, const std::function<std::string()>& label,
            bool is_last = false) {
    flagged_ += step.flagged ? 1 : 0;
    Session::check_interrupt();
    if (tracker_.rows() % given_.report_every != 0 && !is_last) return;
    const std::optional<Model> model = tracker_.model();
    if (!model) return;
    const TrackReport report{tracker_.rows(), label(), std::exchange(flagged_, 0), *model};
    session_.print(given_.json ? to_json(report) : summary(report));
  }

 private:
  const TrackArguments& given_;
  const Tracker& tracker_;
  Session& session_;
  Index flagged_ = 0;
};

std::vector<std::string> comma_separated(const std::vector<std::string>& entries) {
  std::vector<std::string> names;
  for (const std::string& entry : entries) {
    for (const auto name : std::views::split(entry, ','))
      names.emplace_back(name.begin(), name.end());
  }
  return names;
}

Tracker new_tracker(const TrackArguments& given, const Dataset& columns) {
  TrackerOptions options = given.tracker;
  options.states = columns.states;
  options.inputs = columns.inputs;
  options.clock = columns.time.clock;
  options.lags = given.lags.value_or(1);
  options.offset = !given.no_offset;
  return Tracker(options);
}

/// A stream is never read ahead, so the flags must say what the rest of a file would have.
Dataset stream_columns(const LogOptions& reading) {
  if (reading.states.empty())
    throw InputError("a stream needs --states with the columns' names, or a saved --state");
  if (!reading.time.empty() && !reading.dt)
    throw InputError("a stream with --time needs --dt too, to tell a gap from a step");
  Dataset columns{.states = comma_separated(reading.states),
                  .inputs = comma_separated(reading.inputs)};
  columns.time.clock = {
      .column = reading.time, .format = reading.time_format, .sample_time = reading.dt};
  return columns;
}

Tracker resumed_tracker(const TrackArguments& given) {
  const TrackerState state = load_tracker_state(given.state);
  const Structure& saved = state.layout.structure;
  const TrackerOptions& asked = given.tracker;
  const bool same_delay = asked.delay.empty() || asked.delay == saved.delay ||
                          saved.delay == std::vector(saved.delay.size(), asked.delay[0]);
  if ((asked.window && asked.window != state.window) ||
      given.lags.value_or(saved.lags) != saved.lags ||
      asked.input_lags.value_or(saved.input_lags) != saved.input_lags || !same_delay ||
      (given.no_offset && saved.offset)) {
    throw InputError(
        fmt::format("\"{}\" was saved with another window, lags, delay or offset; leave those "
                    "flags out, or name a new file",
                    given.state));
  }
  Tracker tracker(state);
  // Nothing says that this log starts one step after the last one ended.
  tracker.skip_gap();
  return tracker;
}

void track_stream(Tracker& tracker, const TrackArguments& given, Session& session) {
  LogOptions reading = given.reading;
  reading.progress = [](std::string_view /*stage*/, double /*done*/) {
    Session::check_interrupt();
    return true;
  };
  RowReader reader(tracker.layout(), given.log, reading);
  TrackPrinter printer(given, tracker, session);
  while (const StreamRow* row = reader.next()) {
    if (!row->problem.empty())
      session.note(fmt::format("skipped line {}: {}", row->line, row->problem));
    if (row->follows_gap) tracker.skip_gap();
    printer.take(tracker.push(row->values), [&] {
      return row->stamp.empty() ? fmt::format("row {}", tracker.rows()) : std::string(row->stamp);
    });
    if (!reader.ready()) session.flush();
  }
}

void track_file(Tracker& tracker, const Dataset& dataset, const TrackArguments& given,
                Session& session) {
  TrackPrinter printer(given, tracker, session);
  track(tracker, dataset, [&](Index row, const TrackedStep& step) {
    printer.take(step, [&] { return row_label(dataset, row); }, row + 1 == dataset.signals.rows());
  });
}

ExitStatus run_track(const TrackArguments& given, Session& session) {
  if (given.report_every < 1)
    throw InputError(
        fmt::format("--report-every is {}, but must be at least 1", given.report_every));
  if (given.state == "-" || given.output == "-")
    throw InputError("--state and --output need files");
  const std::array logs{given.log};
  check_outputs(std::array{given.output, given.state}, logs);
  const bool resumes = !given.state.empty() && std::filesystem::exists(given.state);
  const bool streams = given.log == "-";
  Dataset dataset;
  if (!resumes)
    dataset = streams ? stream_columns(given.reading) : read_logs(logs, given.reading, session);
  Tracker tracker = resumes ? resumed_tracker(given) : new_tracker(given, dataset);
  if (resumes && !streams) {
    dataset = read_log_for(tracker.layout(), logs, in_session(given.reading, session)).dataset;
    session.note(dataset.notices);
  }
  tracker.set_execution(given.reading.threads, {});
  if (!streams && !(given.state.empty() && given.output.empty())) session.outlast_reader();

  const auto save_results = [&] {
    if (!given.state.empty()) save(tracker.state(), given.state);
    if (const std::optional<Model> model = tracker.model(); model && !given.output.empty())
      save(*model, given.output);
  };
  try {
    streams ? track_stream(tracker, given, session) : track_file(tracker, dataset, given, session);
  } catch (...) {
    // Ctrl-C is how a stream ends, and its rows cannot be read again.
    if (streams && tracker.rows() > 0) save_results();
    throw;
  }
  save_results();
  if (!tracker.model())
    session.note("there is no model yet: the window holds too few usable steps");
  return tracker.model() || given.output.empty() ? kDone : kFailed;
}

}  // namespace

Command track_command() {
  const auto given = std::make_shared<TrackArguments>();
  std::vector<Flag> flags = {
      {"LOG", &given->log, "FILE", "A log, or - (the default) to follow standard input"},
      {"--window", &given->tracker.window, "ROWS", "Follow the last so many rows (default: all)"},
      {"--report-every", &given->report_every, "ROWS",
       "How often to print the model (default: 100)"},
      {"--state", &given->state, "FILE",
       "Go on from this file if it exists, and save to it at the end"},
      {"-o,--output", &given->output, "MODEL.json", "Save the last model"},
      {"--json", &given->json, "", "Print a JSON object per line"},
      {"--lags", &given->lags, "K", "Past states that predict the next (default: 1)"}};
  add_structure_flags(flags, given->tracker.input_lags, &given->tracker.delay, given->no_offset);
  add_log_flags(flags, given->reading);
  return {.name = "track",
          .summary = "Keep a robust model up to date as rows arrive",
          .flags = flags,
          .run = [given](Session& session) { return run_track(*given, session); },
          .examples =
              "Examples:\n"
              "  robsid track plant.csv --window 2000 --json\n"
              "  tail -n +1 -f plant.csv | robsid track --states level --inputs valve --state "
              "plant.state"};
}

}  // namespace robsid::cli
