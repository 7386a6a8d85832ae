#include <cmath>
#include <limits>

#include "core/require.hpp"
#include "io/json_file.hpp"
#include "io/model_json.hpp"
#include "robsid/files.hpp"
#include "robsid/tracker.hpp"

namespace robsid {
namespace {

TrackerState read_tracker_state(const JsonField& file) {
  constexpr Index kMostRows = Index{1} << 53U;
  const Index version = file["tracker_format_version"].integer(1, std::numeric_limits<int>::max());
  require(version <= kTrackerFormatVersion,
          "it has format version {}, and this robsid reads up to {}; a newer robsid is needed",
          version, kTrackerFormatVersion);
  TrackerState state{.layout = read_model(file["layout"]),
                     .rows_before = file["rows_before"].integer(0, kMostRows)};
  if (file.has("window")) state.window = file["window"].integer(1, kMostRows);

  const std::vector<JsonField> rows = file["rows"].entries();
  const Index columns = std::ssize(state.layout.states) + std::ssize(state.layout.inputs);
  std::vector<double> values;
  for (const JsonField& row : rows) {
    for (const JsonField& cell : row.entries(columns))
      values.push_back(cell.json().is_null() ? NAN : cell.number());
  }
  state.rows = Eigen::Map<const Matrix>(values.data(), std::ssize(rows), columns);
  state.refitted = file["refitted"].integer(0, state.rows.rows());
  for (const JsonField& gap : file["gaps"].entries())
    state.gaps.push_back(
        gap.integer(state.gaps.empty() ? 0 : state.gaps.back() + 1, state.rows.rows()));
  return state;
}

}  // namespace

std::string to_json(const TrackerState& state) {
  return dump_json({{"tracker_format_version", kTrackerFormatVersion},
                    {"layout", model_json(state.layout)},
                    {"window", json_or_null(state.window)},
                    {"rows_before", state.rows_before},
                    {"refitted", state.refitted},
                    {"gaps", state.gaps},
                    {"rows", json_rows(state.rows)}});
}

TrackerState tracker_state_from_json(std::string_view text) {
  return read_json_text(text, "a tracker's state", read_tracker_state);
}

void save(const TrackerState& state, const std::filesystem::path& path) {
  write_file(path, to_json(state));
}

TrackerState load_tracker_state(const std::filesystem::path& path) {
  return read_json_file(path, "a tracker's state", read_tracker_state);
}

}  // namespace robsid
