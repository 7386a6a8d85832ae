#pragma once

#include <string>
#include <utility>
#include <vector>

#include "command.hpp"
#include "robsid/log.hpp"

namespace robsid::cli {

/// The arguments of a command that applies a saved model to logs.
struct ModelFlags {
  std::string model{};
  std::vector<std::string> logs{};
  LogOptions log{};
};

void add_model_flags(std::vector<Flag>& flags, ModelFlags& given);

/// Reads the model and its columns of the logs, and prints their notices.
std::pair<Model, LabelledLog> read_model_and_logs(const ModelFlags& given, Session& session,
                                                  const std::string& labels = {});

}  // namespace robsid::cli
