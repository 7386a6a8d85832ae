#include "io/log/roles.hpp"

#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "core/words.hpp"
#include "io/encoding.hpp"
#include "io/log/names.hpp"
#include "io/log/request.hpp"
#include "io/log/selection.hpp"
#include "io/log/time_column.hpp"

namespace robsid::io {
namespace {

/// Hands out the columns, each to one role.
class RoleAssigner {
 public:
  RoleAssigner(std::span<const Profile> columns, const LogOptions& options)
      : columns_(columns), claims_(columns.size()), taken_(columns.size()) {
    claim(select_columns(columns, options.ignore, "--ignore"), "--ignore");
    roles.run = claim_one(options.run, "--run");
    const std::vector<Index> time = claim(std::span(&options.time, 1), "--time");
    require(time.size() <= 2,
            "--time picks {} columns, but takes one, or a date and its time of day", time.size());
    if (!time.empty()) roles.time = time.front();
    if (time.size() == 2) roles.clock = time.back();
    roles.inputs = claim(options.inputs, "--inputs");
    roles.states = claim(options.states, "--states");
  }

  std::optional<Index> claim_one(const std::string& selector, std::string_view flag) {
    const std::vector<Index> picked = claim(std::span(&selector, 1), flag);
    require(picked.size() <= 1, "{} picks {} columns, but takes one", flag, picked.size());
    return picked.empty() ? std::nullopt : std::optional(picked.front());
  }

  /// The columns of exactly these names.
  std::vector<Index> claim_named(std::span<const std::string> names, std::string_view flag) {
    std::vector<Index> picked;
    for (const std::string& name : names) {
      const auto column = find_column(columns_, name);
      if (!column) {
        refuse("the model needs a column {}, but {}; {} tells where the model's columns are",
               excerpt(name), available_columns(columns_, name), flag);
      }
      picked.push_back(*column);
    }
    return claim(picked, "the model");
  }

  /// Other columns that keep time are no states either.
  void find_time(const std::string& usual_name) {
    std::optional<Index> usual = find_column(columns_, usual_name);
    for (Index col = 0; usual_name.starts_with("column ") && col < std::ssize(columns_); ++col) {
      if (column_label(columns_, col) == usual_name) usual = col;  // It has no name.
    }
    if (usual && !roles.time && !taken_[*usual]) roles.time = usual;
    leave_out_calendar_parts();
    const std::vector<Index> candidates = time_candidates(columns_, taken_, runs());
    if (!roles.time && !candidates.empty()) roles.time = candidates.front();
    join_date_and_clock(columns_, taken_, roles);
    for (const Index col : candidates) taken_[col] = true;
    if (roles.time) taken_[*roles.time] = true;
  }

  void find_inputs() {
    for (Index col = 0; col < std::ssize(columns_); ++col) {
      if (is_free_signal(col) && is_input_name(columns_[col].name)) roles.inputs.push_back(col);
    }
    claim(roles.inputs, "its name");
  }

  void find_states() {
    std::vector<std::string> texts;
    std::vector<std::string> empties;
    for (Index col = 0; col < std::ssize(columns_); ++col) {
      if (is_free_signal(col)) {
        if (!is_row_index(columns_, col, runs())) roles.states.push_back(col);
      } else if (!taken_[col] && !columns_[col].is_index) {
        (columns_[col].kind == CellKind::kText ? texts : empties)
            .push_back(column_selector(columns_, col));
      }
    }
    note_left_out(texts, "text");
    note_left_out(empties, "next to no values");
    require(!roles.states.empty(),
            "no column of numbers is left to be a state; {}; pick the states with --states",
            available_columns(columns_, ""));
  }

  Roles roles;

 private:
  [[nodiscard]] const Profile* runs() const { return roles.run ? &columns_[*roles.run] : nullptr; }

  /// A date that is spread over several columns is neither one time nor several states.
  void leave_out_calendar_parts() {
    std::vector<Index> parts;
    std::vector<std::string> names;
    for (Index col = 0; col < std::ssize(columns_); ++col) {
      if (!is_free_signal(col) || col == roles.time || !is_calendar_name(columns_[col].name))
        continue;
      parts.push_back(col);
      names.push_back(columns_[col].name);
    }
    if (parts.size() < 2) return;
    claim(parts, "its name");
    note_left_out(names, "parts of a date");
  }

  /// A constant written once, as in the first row, is no signal.
  [[nodiscard]] bool is_free_signal(Index col) const {
    const Profile& column = columns_[col];
    return !taken_[col] && !column.is_index && column.kind == CellKind::kNumber &&
           (column.filled > 1 || column.values.size() < 4) &&
           50 * column.filled > std::ssize(column.values);
  }

  std::vector<Index> claim(std::span<const std::string> selectors, std::string_view flag) {
    std::vector<Index> picked = select_columns(columns_, selectors, flag);
    // So `--states 'T*' --ignore T3` means what it says.
    std::erase_if(picked, [&](Index col) {
      const bool by_name =
          std::ranges::find(selectors, column_selector(columns_, col)) != selectors.end();
      const bool by_glob = std::ranges::any_of(
          selectors, [](auto& text) { return text.find('*') != std::string::npos; });
      return !by_name && (claims_[col] == "--ignore" || (by_glob && taken_[col]));
    });
    return claim(std::move(picked), flag);
  }

  std::vector<Index> claim(std::vector<Index> picked, std::string_view flag) {
    for (const Index col : picked) {
      if (taken_[col])
        refuse("{} is picked by both {} and {}", column_label(columns_, col), claims_[col], flag);
      taken_[col] = true;
      claims_[col] = flag;
    }
    return picked;
  }

  void note_left_out(const std::vector<std::string>& names, std::string_view content) {
    if (names.empty()) return;
    roles.notices.push_back(
        {"ignored-columns",
         fmt::format("left out {} with {}: {}", counted(std::ssize(names), "column"), content,
                     listed(names)),
         names});
  }

  std::span<const Profile> columns_;
  std::vector<std::string_view> claims_;
  std::vector<bool> taken_;
};

}  // namespace

std::vector<Index> Roles::numbers() const {
  std::vector<Index> all = states;
  all.insert(all.end(), inputs.begin(), inputs.end());
  if (labels) all.push_back(*labels);
  return all;
}

std::vector<bool> Roles::used(std::size_t count) const {
  std::vector<bool> is_used(count);
  for (const Index col : numbers()) is_used[col] = true;
  for (const auto& col : {time, clock, run}) {
    if (col) is_used[*col] = true;
  }
  return is_used;
}

Roles assign_roles(std::span<const Profile> columns, const LogOptions& options) {
  RoleAssigner assigner(columns, options);
  assigner.find_time("");
  if (options.inputs.empty() && !options.no_inputs) assigner.find_inputs();
  if (assigner.roles.states.empty()) {
    require(options.states.empty(), "--states picks no column");
    assigner.find_states();
  }
  return std::move(assigner.roles);
}

Roles roles_for(const Model& model, std::span<const Profile> columns, const LogOptions& options,
                const std::string& labels) {
  RoleAssigner assigner(columns, options);
  Roles& roles = assigner.roles;
  roles.labels = assigner.claim_one(labels, "--labels");
  const bool is_unnamed = std::ranges::all_of(columns, &std::string::empty, &Profile::name);
  if (options.inputs.empty()) roles.inputs = assigner.claim_named(model.inputs, "--inputs");
  if (options.states.empty() && !is_unnamed)
    roles.states = assigner.claim_named(model.states, "--states");
  assigner.find_time(model.clock.column);
  if (options.states.empty() && is_unnamed) assigner.find_states();
  require(
      roles.states.size() == model.states.size() && roles.inputs.size() == model.inputs.size(),
      "the model has {} and {}, but the log gives {} and {}; pick them with --states and --inputs",
      counted(std::ssize(model.states), "state"), counted(std::ssize(model.inputs), "input"),
      roles.states.size(), roles.inputs.size());
  return std::move(roles);
}

Roles matching_roles(const Roles& first, std::span<const Profile> first_columns,
                     std::span<const Profile> columns) {
  const bool is_unnamed = std::ranges::all_of(columns, &std::string::empty, &Profile::name);
  const auto match = [&](Index& col) {
    const std::string& name = first_columns[col].name;
    if (is_unnamed || name.empty()) {
      require(columns.size() == first_columns.size(),
              "it has {} columns and the first log has {}, and there are no names to match them by",
              columns.size(), first_columns.size());
      return;
    }
    const auto found = find_column(columns, name);
    if (!found)
      refuse("it lacks the first log's column {}; {}", excerpt(name),
             available_columns(columns, name));
    col = *found;
  };
  Roles roles = first;
  roles.notices.clear();
  std::ranges::for_each(roles.states, match);
  std::ranges::for_each(roles.inputs, match);
  for (auto* role : {&roles.time, &roles.clock, &roles.run, &roles.labels}) {
    if (*role) match(**role);
  }
  return roles;
}

}  // namespace robsid::io
