#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "robsid/model.hpp"

namespace robsid {

/// The "format_version" of the model files that this library writes, and the newest that it reads.
inline constexpr int kModelFormatVersion = 2;

/// The text of a model file, from which every double reads back exactly.
/// Throws InputError if the model's sizes disagree or a coefficient is not finite.
std::string to_json(const Model& model);

/// Reads the text of a model file, or of an object that holds one under "model", as the output of
/// `robsid fit --json` does. Throws InputError, naming the field, if it is damaged or too new.
Model model_from_json(std::string_view text);

/// Writes a model file atomically.
void save(const Model& model, const std::filesystem::path& path);

/// Reads a model file. Throws as read_file() and model_from_json() do.
Model load_model(const std::filesystem::path& path);

}  // namespace robsid
