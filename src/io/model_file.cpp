#include "robsid/model_file.hpp"

#include <limits>

#include "core/characters.hpp"
#include "core/require.hpp"
#include "core/valid_model.hpp"
#include "io/json_file.hpp"
#include "io/model_json.hpp"
#include "robsid/files.hpp"
#include "robsid/limits.hpp"

namespace robsid {
namespace {

Json clock_json(const Clock& clock) {
  Json time = {{"column", clock.column},
               {"format", clock.format},
               {"sample_time", json_or_null(clock.sample_time)}};
  if (clock.window) time["window"] = {clock.window->shortest, clock.window->longest};
  if (clock.every > 1) time["every"] = clock.every;
  return time;
}

Clock read_clock(const JsonField& field) {
  Clock clock;
  if (field.has("column")) clock.column = field["column"].text();
  if (field.has("format")) clock.format = field["format"].text();
  if (field.has("sample_time")) clock.sample_time = field["sample_time"].number();
  if (field.has("window")) {
    const Vector bounds = field["window"].vector(2);
    clock.window = {bounds[0], bounds[1]};
  }
  if (field.has("every")) clock.every = field["every"].integer(1, std::numeric_limits<int>::max());
  return clock;
}

Json detector_json(const Detector& detector) {
  Json constants = Json::array();
  for (const auto& [column, value] : detector.constants) {
    constants.push_back({{"column", column}, {"value", value}});
  }
  return {{"false_alarm_rate", detector.false_alarm_rate},
          {"noise", json_list(detector.noise)},
          {"whiten", json_rows(detector.whiten)},
          {"centre", json_list(detector.centre)},
          {"leverage", json_rows(detector.leverage)},
          {"window", detector.window},
          {"drift", json_rows(detector.drift)},
          {"spike_tail", {detector.spike_tail.base, detector.spike_tail.slope}},
          {"drift_tail", {detector.drift_tail.base, detector.drift_tail.slope}},
          {"constants", constants}};
}

Tail read_tail(const JsonField& field) {
  const Vector line = field.vector(2);
  return {line[0], line[1]};
}

Detector read_detector(const JsonField& field, const Model& model) {
  const Index n = std::ssize(model.states);
  const Index p = detector_regressors(model);
  Detector detector{
      .false_alarm_rate = field["false_alarm_rate"].number(),
      .noise = field["noise"].vector(n),
      .whiten = field["whiten"].matrix(n, n),
      .centre = field["centre"].vector(p),
      .leverage = field["leverage"].matrix(std::ssize(field["leverage"].entries()), p),
      .window = field["window"].integer(1, kMaxLags),
      .drift = field["drift"].matrix(n, n),
      .spike_tail = read_tail(field["spike_tail"]),
      .drift_tail = read_tail(field["drift_tail"])};
  for (const JsonField& constant : field["constants"].entries()) {
    detector.constants.push_back(
        {constant["column"].integer(0, kMaxColumns), constant["value"].number()});
  }
  return detector;
}

/// Unknown keys are allowed, but "Offset" or "delays" would leave the model without what they say.
void require_no_misspelt_key(const JsonField& file, std::initializer_list<const char*> optional) {
  const auto stem = [](std::string_view key) {
    return lowercase(key.substr(0, key.find_last_not_of('s') + 1));
  };
  for (const char* known : optional) {
    if (file.json().contains(known)) continue;
    for (const std::string& key : file.keys()) {
      require(stem(key) != stem(known), "\"{}\" must be spelt \"{}\"", key, known);
    }
  }
}

/// What is left out has its default, so that a model can be written by hand.
Structure read_structure(const JsonField& file, Index inputs) {
  Structure structure;
  if (file.has("lags")) structure.lags = file["lags"].integer(1, kMaxLags);
  structure.input_lags =
      file.has("input_lags") ? file["input_lags"].integer(1, kMaxLags) : structure.lags;
  if (file.has("delay")) {
    for (const JsonField& delay : file["delay"].entries(inputs)) {
      structure.delay.push_back(delay.integer(0, kMaxDelay));
    }
  }
  structure.delay.resize(inputs);
  structure.offset = file.has("has_offset") ? file["has_offset"].flag() : file.has("offset");
  return structure;
}

/// The names of x, under either key.
std::vector<std::string> read_outputs(const JsonField& file) {
  if (!file.has("outputs")) return file["states"].texts();
  std::vector<std::string> outputs = file["outputs"].texts();
  require(!file.has("states") || file["states"].texts() == outputs,
          "\"states\" and \"outputs\" differ, but both name the measured columns");
  return outputs;
}

/// The kind, the order and the direct term, which format 1 did not have.
void read_form(const JsonField& file, Structure& structure) {
  require_no_misspelt_key(file, {"kind", "C", "D", "output_offset", "K", "noise_covariance"});
  bool has_lags = !file.has("C");
  if (file.has("kind")) {
    has_lags = file["kind"].text() == to_string(ModelKind::kLags);
    file["kind"].must_be(has_lags || file["kind"].text() == to_string(ModelKind::kStateSpace),
                         R"("lags" or "state-space")");
  }
  for (const char* key : {"C", "output_offset", "K", "noise_covariance"}) {
    require(!has_lags || !file.has(key), "\"{}\" belongs to a state-space model, and this has lags",
            key);
  }
  if (!has_lags) {
    structure.order =
        file.has("order") ? file["order"].integer(1, kMaxOrder) : std::ssize(file["A"].entries());
    file["A"].must_be(structure.order > 0, "a list of rows");
  }
  structure.direct = file.has("has_direct") ? file["has_direct"].flag() : file.has("D");
  if (!file.has("has_offset") && file.has("output_offset")) structure.offset = true;
}

void read_direct_term(const JsonField& file, Model& model) {
  if (!model.structure.direct && !file.has("D")) return;
  Matrix direct = file["D"].matrix(std::ssize(model.states), std::ssize(model.inputs));
  file["D"].must_be(model.structure.direct || direct.isZero(0),
                    "zero unless \"has_direct\" is true");
  if (model.structure.direct) model.D = std::move(direct);
}

void read_readout(const JsonField& file, Model& model) {
  const Index n = std::ssize(model.states);
  const Index order = model.structure.order;
  require(n <= kMaxColumns, "it has {} outputs, and the limit is {}", n, kMaxColumns);
  model.C = file["C"].matrix(n, order);
  model.output_offset =
      file.has("output_offset") ? file["output_offset"].vector(n) : Vector::Zero(n);
  model.K = file.has("K") ? file["K"].matrix(order, n) : Matrix::Zero(order, n);
  model.noise_covariance =
      file.has("noise_covariance") ? file["noise_covariance"].matrix(n, n) : Matrix::Identity(n, n);
}

Model read_model_or_fit(const JsonField& file) {
  return read_model(file.has("model") ? file["model"] : file);
}

}  // namespace

Json structure_json(const Structure& structure) {
  Json keys = {{"kind", to_string(structure.kind())}};
  if (structure.kind() == ModelKind::kStateSpace) keys["order"] = structure.order;
  keys.update({{"lags", structure.lags},
               {"input_lags", structure.input_lags},
               {"delay", structure.delay},
               {"has_offset", structure.offset},
               {"has_direct", structure.direct}});
  return keys;
}

Json model_json(const Model& model) {
  Json file = {{"format_version", kModelFormatVersion},
               {"outputs", model.states},
               {"states", model.states},
               {"inputs", model.inputs}};
  file.update(structure_json(model.structure));
  const Matrix direct = model.structure.direct
                            ? model.D
                            : Matrix::Zero(std::ssize(model.states), std::ssize(model.inputs));
  const bool has_lags = model.structure.kind() == ModelKind::kLags;
  file["A"] = json_rows(model.A);
  file["B"] = json_rows(model.B);
  if (!has_lags) file["C"] = json_rows(model.C);
  file["D"] = json_rows(direct);
  file["offset"] = json_list(model.offset);
  if (!has_lags) {
    file["output_offset"] = json_list(model.output_offset);
    file["K"] = json_rows(model.K);
    file["noise_covariance"] = json_rows(model.noise_covariance);
  }
  file["time"] = clock_json(model.clock);
  if (model.detector) file["detector"] = detector_json(*model.detector);
  return file;
}

Model read_model(const JsonField& file) {
  const Index version = file["format_version"].integer(1, std::numeric_limits<int>::max());
  require(version <= kModelFormatVersion,
          "it has format version {}, and this robsid reads up to {}; a newer robsid is needed",
          version, kModelFormatVersion);
  require_no_misspelt_key(file, {"inputs", "B", "offset", "lags", "input_lags", "delay"});
  // A file of format 1 was free to use the later keys for notes of its own.
  const bool is_first = version == 1;
  Model model;
  model.states = is_first ? file["states"].texts() : read_outputs(file);
  if (file.has("inputs")) model.inputs = file["inputs"].texts();
  const Index inputs = std::ssize(model.inputs);
  model.structure = read_structure(file, inputs);
  if (!is_first) read_form(file, model.structure);
  const bool has_lags = model.structure.kind() == ModelKind::kLags;
  const Index rows = has_lags ? std::ssize(model.states) : model.structure.order;
  model.A = file["A"].matrix(rows, rows * model.structure.lags);
  model.B = inputs > 0 || file.has("B")
                ? file["B"].matrix(rows, inputs * model.structure.input_lags)
                : Matrix(rows, 0);
  model.offset = file.has("offset") ? file["offset"].vector(rows) : Vector::Zero(rows);
  if (!is_first) read_direct_term(file, model);
  if (!has_lags) read_readout(file, model);
  if (file.has("time")) model.clock = read_clock(file["time"]);
  if (file.has("detector")) model.detector = read_detector(file["detector"], model);
  require_valid(model);
  return model;
}

std::string to_json(const Model& model) {
  require_valid(model);
  return dump_json(model_json(model));
}

Model model_from_json(std::string_view text) {
  return read_json_text(text, "a model", read_model_or_fit);
}

void save(const Model& model, const std::filesystem::path& path) {
  write_file(path, to_json(model));
}

Model load_model(const std::filesystem::path& path) {
  return read_json_file(path, "a model", read_model_or_fit);
}

}  // namespace robsid
