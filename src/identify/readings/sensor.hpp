#pragma once

// What a column's values say of its sensor, before any model is fitted.

#include <span>

#include "robsid/types.hpp"

namespace robsid {

struct Sensor {
  double centre = 0;   ///< The median reading.
  double spread = 1;   ///< A standard deviation that wild readings do not sway; never zero.
  double quantum = 0;  ///< The step of the grid that the readings lie on; 0 if there is none.
  bool interpolates = false;  ///< Whether rows between its samples were filled with straight lines.

  /// `values` may have NaN.
  static Sensor of(std::span<const double> values);

  /// Sets `seen` to 1 for the measurements among consecutive values, and to 0 for those that are
  /// missing, repeated by a hold, interpolated, or a placeholder far outside the range.
  void mark(std::span<const double> values, std::span<double> seen) const;
};

}  // namespace robsid
