#pragma once

#include <span>

#include "io/log/roles.hpp"
#include "io/log/row_store.hpp"
#include "robsid/dataset.hpp"
#include "robsid/log.hpp"

// Each throws InputError, with the flags that would settle the matter, where going on could misread
// the log.
namespace robsid::io {

void require_valid(const LogOptions& options);

/// The columns are few enough, and their decimal marks are known.
void require_readable(const Roles& roles, std::span<const Profile> columns);

/// Unless flags chose them, no state looks like a label or a command.
void require_plausible_states(const Roles& roles, std::span<const Profile> columns, RowStore& store,
                              const LogOptions& options);

/// No state or input is missing throughout.
void require_values(const Dataset& dataset);

/// Stamps that repeat are not those of several machines, whose rows take turns.
void require_no_hidden_runs(const Dataset& dataset, const Roles& roles,
                            std::span<const Profile> columns, const LogOptions& options);

}  // namespace robsid::io
