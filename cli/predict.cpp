#include "robsid/predict.hpp"

#include <array>
#include <memory>

#include "commands.hpp"
#include "csv_output.hpp"
#include "model_flags.hpp"

namespace robsid::cli {
namespace {

struct PredictArguments {
  ModelFlags source{};
  std::optional<Index> horizon{};
  std::string output{};
};

ExitStatus run_predict(const PredictArguments& given, Session& session) {
  std::vector<std::string> read = given.source.logs;
  read.push_back(given.source.model);
  check_outputs(std::array{given.output}, read);
  const auto [model, log] = read_model_and_logs(given.source, session);
  const int threads = given.source.log.threads;
  Dataset predicted = log.dataset;
  predicted.inputs.clear();
  predicted.signals = predict(model, log.dataset, {given.horizon, threads, session.progress()});
  output_csv(given.output, predicted, csv_columns(predicted), threads, session);
  return kDone;
}

}  // namespace

Command predict_command() {
  const auto given = std::make_shared<PredictArguments>();
  std::vector<Flag> flags = {
      {"--horizon", &given->horizon, "K",
       "Predict K steps ahead of each reading (default: run free)"},
      {"-o,--output", &given->output, "OUT.csv", "Save the prediction in place of printing it"}};
  add_model_flags(flags, given->source);
  return {.name = "predict",
          .summary = "Run a model on a log's inputs, from the log's own first states",
          .flags = flags,
          .run = [given](Session& session) { return run_predict(*given, session); },
          .examples =
              "Examples:\n"
              "  robsid predict model.json tuesday.csv -o expected.csv\n"
              "  robsid predict model.json tuesday.csv --horizon 1"};
}

}  // namespace robsid::cli
