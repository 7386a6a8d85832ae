#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/log/profile.hpp"
#include "robsid/log.hpp"

namespace robsid::io {

/// What each column of one source is for.
struct Roles {
  std::vector<Index> states{};
  std::vector<Index> inputs{};
  std::optional<Index> time{};
  std::optional<Index> clock{};  ///< The time of day, where `time` has the date alone.
  std::optional<Index> run{};
  std::optional<Index> labels{};
  std::vector<Notice> notices{};

  /// The states, the inputs and the labels.
  [[nodiscard]] std::vector<Index> numbers() const;
  /// Whether each of `count` columns has a role.
  [[nodiscard]] std::vector<bool> used(std::size_t count) const;
};

/// Follows the options and, where they are silent, the rules that LogOptions states.
Roles assign_roles(std::span<const Profile> columns, const LogOptions& options);

/// The roles of the model's columns, as read_log_for() states them.
Roles roles_for(const Model& model, std::span<const Profile> columns, const LogOptions& options,
                const std::string& labels);

/// The roles that the columns of the same names have in another source.
Roles matching_roles(const Roles& first, std::span<const Profile> first_columns,
                     std::span<const Profile> columns);

}  // namespace robsid::io
