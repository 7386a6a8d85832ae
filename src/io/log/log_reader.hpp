#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "robsid/log.hpp"

namespace robsid::io {

/// What the rows are of a log. A fleet's machines and a sample get their timing elsewhere.
enum class Extent : std::uint8_t { kWhole, kFleet, kSample, kPart };

struct Purpose {
  const Model* model = nullptr;  ///< Set if the columns are to be a model's.
  std::string labels{};
  Extent extent = Extent::kWhole;
};

struct ReadRows {
  LabelledLog log;
  std::vector<std::string> run_labels;  ///< Each run's value of the run column, if there is one.
};

/// What every public reader does.
ReadRows read_all(std::span<const std::string> paths, const LogOptions& options,
                  const Purpose& purpose = {});
ReadRows read_all(std::span<const Table> tables, const LogOptions& options,
                  const Purpose& purpose = {});

}  // namespace robsid::io
