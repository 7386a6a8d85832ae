#pragma once

#include <vector>

#include "robsid/dataset.hpp"
#include "robsid/model.hpp"

namespace robsid {

struct Thinned {
  Dataset dataset{};
  std::vector<Index> rows{};  ///< Where each of its rows stands in the full log; empty on disk.
};

/// Keeps every `every`-th row of an oversampled log, starting anew after each gap and in each run.
/// An input becomes its mean up to the next row that is kept, since all of that drives the plant.
/// The sample time grows alike. Throws InputError unless `every` is at least 1.
Thinned thin(const Dataset& dataset, Index every, int threads = 0);

/// By how much `dataset` must be thinned to step as `model` does: as much as the model's own log
/// was, unless it is thinned already or has the model's sample time.
Index thinning_for(const Model& model, const Dataset& dataset);

}  // namespace robsid
