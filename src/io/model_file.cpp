#include "robsid/model_file.hpp"

#include <limits>

#include "core/characters.hpp"
#include "core/require.hpp"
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
  const Index n = model.A.rows();
  const Index p = model.A.cols() + model.B.cols() + (model.structure.offset ? 1 : 0);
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
void require_no_misspelt_key(const JsonField& file) {
  const auto stem = [](std::string_view key) {
    return lowercase(key.substr(0, key.find_last_not_of('s') + 1));
  };
  for (const char* known : {"inputs", "B", "offset", "lags", "input_lags", "delay"}) {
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

Model read_model_or_fit(const JsonField& file) {
  return read_model(file.has("model") ? file["model"] : file);
}

}  // namespace

Json model_json(const Model& model) {
  Json file = {{"format_version", kModelFormatVersion},
               {"states", model.states},
               {"inputs", model.inputs},
               {"lags", model.structure.lags},
               {"input_lags", model.structure.input_lags},
               {"delay", model.structure.delay},
               {"has_offset", model.structure.offset},
               {"A", json_rows(model.A)},
               {"B", json_rows(model.B)},
               {"offset", json_list(model.offset)},
               {"time", clock_json(model.clock)}};
  if (model.detector) file["detector"] = detector_json(*model.detector);
  return file;
}

Model read_model(const JsonField& file) {
  const Index version = file["format_version"].integer(1, std::numeric_limits<int>::max());
  require(version <= kModelFormatVersion,
          "it has format version {}, and this robsid reads up to {}; a newer robsid is needed",
          version, kModelFormatVersion);
  require_no_misspelt_key(file);
  Model model;
  model.states = file["states"].texts();
  if (file.has("inputs")) model.inputs = file["inputs"].texts();
  const Index states = std::ssize(model.states);
  const Index inputs = std::ssize(model.inputs);
  model.structure = read_structure(file, inputs);
  model.A = file["A"].matrix(states, states * model.structure.lags);
  model.B = inputs > 0 || file.has("B")
                ? file["B"].matrix(states, inputs * model.structure.input_lags)
                : Matrix(states, 0);
  model.offset = file.has("offset") ? file["offset"].vector(states) : Vector::Zero(states);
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
