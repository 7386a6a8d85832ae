#pragma once

#include <span>
#include <string>
#include <vector>

#include "fit.hpp"
#include "robsid/fleet.hpp"

namespace robsid::cli {

/// Where `fit --each` writes. A path is empty if that output was not asked for.
class FleetFiles {
 public:
  /// Makes the folders. Throws InputError if one cannot be written, or if a file in it is an input
  /// or is linked to another output. `given` must outlive it.
  FleetFiles(const FitArguments& given, std::span<const Machine> fleet);

  [[nodiscard]] bool empty() const { return names_.empty(); }
  [[nodiscard]] std::string model(Index machine) const;
  [[nodiscard]] std::string report(Index machine) const;
  [[nodiscard]] std::string steps(Index machine) const;

 private:
  [[nodiscard]] std::string path(const std::string& folder, Index machine,
                                 const char* ending) const;
  void require_distinct() const;

  const FitArguments* given_;
  std::vector<std::string> names_;
};

}  // namespace robsid::cli
