#pragma once

// Sets of rows that each segment can find for itself, so that no list of them grows with the log.

#include <cstdint>
#include <optional>
#include <vector>

#include "identify/robust/readings.hpp"

namespace robsid::robust {

/// Two or more equal readings in a row, with the sizes of the moves around them (0 if unknown).
struct Plateau {
  Range rows;  ///< Of the log.
  double value = 0;
  double entry = 0;
  double exit = 0;
};

/// The size of the move into a row; 0 if it is unknown.
double move_into(std::span<const double> values, Index row);

/// The plateaus of a segment that are not at one of the `pinned` values.
struct SegmentPlateaus {
  SegmentPlateaus(const Readings& readings, const std::vector<double>& pinned);

  std::vector<Plateau> whole;
  std::vector<Plateau> cut;  ///< The pieces of those that cross one of its borders.
};

/// Which plateaus are longer than a healthy sensor makes them.
struct FreezeRule {
  enum Verdict : std::uint8_t { kChance, kFirstValue, kFrozen };

  std::vector<double> pinned{};
  Index length = 0;
  double least_exit = 0;
  double smallest_move = 0;

  [[nodiscard]] Verdict judge(const Plateau& plateau) const;
};
ROBSID_WIRE(FreezeRule, pinned, length, least_exit, smallest_move)

struct RowRule {
  Index column = 0;
  std::optional<double> value{};       ///< All rows in which the column reads this, or else
  std::optional<FreezeRule> freeze{};  ///< the repeats in its whole frozen plateaus, if set, and
  std::vector<Range> listed{};         ///< these rows of the log, ascending.

  static RowRule of(const Mask& rows);

  /// The stretches of such rows in a segment's window, ascending.
  [[nodiscard]] std::vector<Range> rows_in(const Segment& segment) const;
};
ROBSID_WIRE(RowRule, column, value, freeze, listed)

}  // namespace robsid::robust
