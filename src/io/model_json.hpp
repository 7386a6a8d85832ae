#pragma once

#include "io/json.hpp"
#include "robsid/model.hpp"

namespace robsid {

/// The object of a model file, for documents that contain one.
Json model_json(const Model& model);
Model read_model(const JsonField& file);

}  // namespace robsid
