#pragma once

// Whether a series keeps to one level, except for a stretch at another. It is judged by the means
// of equal parts, so that the verdict does not depend on the sample time.

#include <span>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

class TwoLevels {
 public:
  static constexpr Index kParts = 60;
  static constexpr Index kFewestValues = 3 * kParts;

  /// There must be at least kFewestValues, all finite.
  explicit TwoLevels(std::vector<double> values);

  struct Contrast {
    double usual = 0;     ///< The mean outside the stretch.
    double change = 0;    ///< The mean inside, less that.
    double strength = 0;  ///< The change over its standard error, given how the means wander.
    bool clear = false;   ///< Whether it shows among the values, and is no gradual drift.
  };

  /// The parts whose mean differs most from that of the others. They never open the series.
  [[nodiscard]] Range likeliest_stretch() const;

  [[nodiscard]] Contrast contrast(Range parts) const;

  /// The values of the stretch, with each edge moved to where they cross between the levels.
  [[nodiscard]] Range edges(Range parts, const Contrast& contrast) const;

 private:
  [[nodiscard]] Index first_of(Index part) const { return part * std::ssize(values_) / kParts; }
  [[nodiscard]] double spread_around(Range parts, const Contrast& contrast) const;
  [[nodiscard]] double sharpness(Range parts, const Contrast& contrast) const;

  std::vector<double> values_;
  std::vector<double> means_;
};

}  // namespace robsid
