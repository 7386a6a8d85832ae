#pragma once

#include "io/json.hpp"
#include "robsid/model.hpp"

namespace robsid {

/// The object of a model file, for documents that contain one.
Json model_json(const Model& model);
/// The keys of a model file that give its structure.
Json structure_json(const Structure& structure);
Model read_model(const JsonField& file);

}  // namespace robsid
