#pragma once

#include <span>

#include "io/log/roles.hpp"
#include "robsid/log.hpp"
#include "robsid/timeline.hpp"

namespace robsid::io {

/// `options` with the time format of a model's `clock`, where that reads the log's time and no
/// guess would find it. So a format that was given once need not be given again.
LogOptions with_model_format(LogOptions options, const Clock& clock,
                             std::span<const Profile> columns, const Roles& roles);

}  // namespace robsid::io
