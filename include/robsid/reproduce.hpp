#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

struct ReproduceOptions {
  Index seeds = 100;       ///< Each has its own plant and log.
  std::uint64_t seed = 0;  ///< The first of them.
  int threads = 0;         ///< 0 for all cores. The result does not depend on it.
  Progress progress{};
};

/// |A - truth|_F against time: a row per log length, and as columns the 10th percentile, the median
/// and the 90th percentile over the seeds.
struct ErrorCurves {
  Matrix sum_of_norms{};
  Matrix least_squares{};
};

/// The paper's Section VIII: 10 states, and attacks of size 10 on 30% of the steps.
struct Reproduction {
  Index seeds = 0;
  std::vector<Index> steps{};  ///< The log lengths of the curves.
  ErrorCurves noiseless{};     ///< Figure 1.
  ErrorCurves noisy{};         ///< Figure 2.
  std::vector<double> map_shares{};
  std::vector<Index> map_steps{};
  /// How often problem (1) is exact without noise: a row per attack share, a column per length.
  Matrix recovery_rate{};
};

/// Throws InputError if an option is out of range.
Reproduction reproduce(const ReproduceOptions& options = {});

/// Writes figure1, figure2 and recovery_map as .svg and .csv into `folder`, which is made if need
/// be, and returns their paths.
std::vector<std::filesystem::path> save_figures(const Reproduction& reproduction,
                                                const std::filesystem::path& folder);

}  // namespace robsid
