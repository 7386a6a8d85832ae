#pragma once

#include <span>
#include <string>
#include <vector>

#include "command.hpp"
#include "robsid/log.hpp"

namespace robsid::cli {

/// Adds the flags that every command which reads a log shares: the columns, the time, the file's
/// dialect and --threads. The command adds its own positional argument for the paths.
void add_log_flags(std::vector<Flag>& flags, LogOptions& options);

/// `options` with the session's progress callback and loader.
LogOptions in_session(LogOptions options, Session& session);

/// Reads the logs and prints their notices.
Dataset read_logs(std::span<const std::string> paths, const LogOptions& options, Session& session);

}  // namespace robsid::cli
