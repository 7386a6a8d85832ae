#include "robsid/predict.hpp"

#include <array>
#include <memory>
#include <utility>

#include "commands.hpp"
#include "csv_output.hpp"
#include "log_flags.hpp"
#include "model_flags.hpp"
#include "robsid/errors.hpp"
#include "robsid/model_file.hpp"

namespace robsid::cli {
namespace {

struct PredictArguments {
  ModelFlags source{};
  std::optional<Index> horizon{};
  bool from_rest = false;
  std::vector<double> state{};
  std::vector<double> inputs_before{};
  std::string output{};
};

Vector as_vector(const std::vector<double>& values) {
  return Eigen::Map<const Vector>(values.data(), std::ssize(values));
}

/// The model's inputs, from a log that need not have its outputs.
Dataset read_inputs(const Model& model, ModelFlags source, Session& session) {
  if (model.inputs.empty()) {
    throw InputError(
        "--from-rest and --from-state run a model on its inputs, and this one has none");
  }
  // A log must have measured columns, so the inputs are read in their place.
  source.log.states = std::exchange(source.log.inputs, {});
  const Model reads_inputs{.states = model.inputs, .clock = model.clock};
  Dataset log = read_log_for(reads_inputs, source.logs, in_session(source.log, session)).dataset;
  session.note(log.notices);
  log.inputs = std::exchange(log.states, {});
  return log;
}

Dataset run_from_state(const PredictArguments& given, Session& session) {
  if (given.horizon || (given.from_rest && !given.state.empty())) {
    throw InputError("only one of --horizon, --from-rest and --from-state can be given");
  }
  const Model model = load_model(given.source.model);
  return respond(model, read_inputs(model, given.source, session),
                 {as_vector(given.state), as_vector(given.inputs_before), session.progress()});
}

Dataset run_from_readings(const PredictArguments& given, Session& session) {
  if (!given.inputs_before.empty()) {
    throw InputError("--inputs-before goes with --from-rest or --from-state");
  }
  auto [model, log] = read_model_and_logs(given.source, session);
  log.dataset.signals =
      predict(model, log.dataset, {given.horizon, given.source.log.threads, session.progress()});
  return std::move(log.dataset);
}

ExitStatus run_predict(const PredictArguments& given, Session& session) {
  std::vector<std::string> read = given.source.logs;
  read.push_back(given.source.model);
  check_outputs(std::array{given.output}, read);
  Dataset predicted = given.from_rest || !given.state.empty() ? run_from_state(given, session)
                                                              : run_from_readings(given, session);
  predicted.inputs.clear();
  output_csv(given.output, predicted, csv_columns(predicted), given.source.log.threads, session);
  return kDone;
}

}  // namespace

Command predict_command() {
  const auto given = std::make_shared<PredictArguments>();
  std::vector<Flag> flags = {
      {"--horizon", &given->horizon, "K",
       "Predict K steps ahead of each reading (default: run free)"},
      {"--from-rest", &given->from_rest, "", "Start in equilibrium; the log needs only inputs"},
      {"--from-state", &given->state, "NUMBERS",
       "Start there: the outputs or, in state space, the states"},
      {"--inputs-before", &given->inputs_before, "NUMBERS",
       "For those two, the inputs before the log (default: its first)"},
      {"-o,--output", &given->output, "OUT.csv", "Save the prediction in place of printing it"}};
  add_model_flags(flags, given->source);
  return {.name = "predict",
          .summary = "Run a model on a log's inputs, from its first readings or from rest",
          .flags = flags,
          .run = [given](Session& session) { return run_predict(*given, session); },
          .examples =
              "Examples:\n"
              "  robsid predict model.json tuesday.csv -o expected.csv\n"
              "  robsid predict model.json planned.csv --from-rest\n"
              "  robsid predict model.json tuesday.csv --horizon 1"};
}

}  // namespace robsid::cli
