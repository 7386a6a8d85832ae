#include <algorithm>

#include "core/require.hpp"
#include "core/words.hpp"
#include "io/json_file.hpp"
#include "robsid/beliefs.hpp"
#include "robsid/files.hpp"

namespace robsid {
namespace {

void require_only_keys(const JsonField& object, const std::vector<std::string>& allowed) {
  for (const std::string& key : object.keys()) {
    object[key].must_be(std::ranges::count(allowed, key) > 0, "one of " + listed(allowed));
  }
}

/// Times may be written as numbers, where the log's are.
std::string read_time(const JsonField& field) {
  return field.json().is_number() ? field.json().dump() : field.text();
}

Period read_period_ends(const JsonField& field) {
  return {field.has("from") ? read_time(field["from"]) : "",
          field.has("to") ? read_time(field["to"]) : ""};
}

std::vector<Period> read_periods(const JsonField& list) {
  std::vector<Period> periods;
  for (const JsonField& entry : list.entries()) {
    if (!entry.json().is_object()) {
      periods.push_back(parse_period(read_time(entry)));
      continue;
    }
    require_only_keys(entry, {"from", "to"});
    periods.push_back(read_period_ends(entry));
  }
  return periods;
}

/// The keys with "*" first, so that a name overrides it wherever it stands.
std::vector<std::string> general_keys_first(const JsonField& object) {
  std::vector<std::string> keys = object.keys();
  std::ranges::stable_partition(keys, [](const std::string& key) { return key == "*"; });
  return keys;
}

std::vector<StateValue> read_state_values(const JsonField& field) {
  if (field.json().is_number()) return {{"*", field.number()}};
  std::vector<StateValue> values;
  for (const std::string& state : general_keys_first(field))
    values.push_back({state, field[state].number()});
  return values;
}

void read_norm_bounds(const JsonField& field, std::vector<NormBound>& bounds) {
  if (field.json().is_number()) {
    bounds.push_back({{}, field.number()});
    return;
  }
  for (const JsonField& entry : field.entries()) {
    require_only_keys(entry, {"from", "to", "bound"});
    bounds.push_back({read_period_ends(entry), entry["bound"].number()});
  }
}

Beliefs read_beliefs(const JsonField& file) {
  require_only_keys(file, {"known", "trusted", "exact", "max_norm", "lower", "upper", "channels",
                           "directions", "noise_bound"});
  Beliefs beliefs;
  if (file.has("known")) {
    for (const std::string& state : general_keys_first(file["known"])) {
      const JsonField row = file["known"][state];
      for (const std::string& regressor : general_keys_first(row))
        beliefs.known.push_back({state, regressor, row[regressor].number()});
    }
  }
  if (file.has("trusted")) beliefs.trusted = read_periods(file["trusted"]);
  if (file.has("exact")) {
    for (const Period& period : read_periods(file["exact"]))
      beliefs.max_norm.push_back({period, 0});
  }
  if (file.has("max_norm")) read_norm_bounds(file["max_norm"], beliefs.max_norm);
  if (file.has("lower")) beliefs.lower = read_state_values(file["lower"]);
  if (file.has("upper")) beliefs.upper = read_state_values(file["upper"]);
  if (file.has("channels")) beliefs.channels = file["channels"].texts();
  if (file.has("directions")) {
    for (const JsonField& entry : file["directions"].entries())
      beliefs.directions.push_back(read_state_values(entry));
  }
  if (file.has("noise_bound")) beliefs.noise_bound = file["noise_bound"].number();
  return beliefs;
}

}  // namespace

Beliefs beliefs_from_json(std::string_view text) {
  return read_json_text(text, "constraints", read_beliefs);
}

Beliefs load_beliefs(const std::filesystem::path& path) {
  return read_json_file(path, "constraints", read_beliefs);
}

}  // namespace robsid
