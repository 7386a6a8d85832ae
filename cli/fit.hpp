#pragma once

#include <optional>
#include <string>

#include "fit_flags.hpp"

// What `robsid fit` shares with `robsid fit --each`.
namespace robsid::cli {

struct FitArguments {
  FitFlags fit{};
  std::string output{};
  std::string steps{};
  std::string report{};
  std::string memory{};
  std::optional<double> holdout{};
  bool json = false;
  bool each = false;
};

ExitStatus run_fit_each(const FitArguments& given, Session& session);

}  // namespace robsid::cli
