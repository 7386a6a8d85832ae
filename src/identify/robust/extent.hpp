#pragma once

#include <limits>
#include <vector>

#include "identify/robust/readings.hpp"

namespace robsid::robust {

/// A value, and how often it is read.
struct Level {
  double value = 0;
  Index count = 0;

  /// Keeps the lower or the higher of the two.
  void merge(const Level& other, bool lower) {
    if (other.value == value) {
      count += other.count;
    } else if ((other.value < value) == lower) {
      *this = other;
    }
  }
};

/// What the first pass over a column finds.
struct Extent {
  static constexpr double kNoReading = std::numeric_limits<double>::infinity();

  Level low{kNoReading};
  Level high{-kNoReading};
  Index zeros = 0;
  Index changes = 0;
  Index repeats = 0;             ///< How many readings equal the one before.
  std::vector<double> spaced{};  ///< As in ColumnSurvey.
  std::vector<double> few{};     ///< Fewer still, to show the log's digits.

  void merge(Extent& later);
};
ROBSID_WIRE(Extent, low, high, zeros, changes, repeats, spaced, few)

/// An entry per column.
std::vector<Extent> measure_extents(SegmentedLog& log);

/// How many of `values` equal each of three.
std::array<Index, 3> count_equal(std::span<const double> values, std::array<double, 3> wanted);

}  // namespace robsid::robust
