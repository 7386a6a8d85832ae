#pragma once

// What the segments can tell of a state's plateaus, in answers that stay small.

#include <limits>
#include <vector>

#include "identify/robust/row_rule.hpp"

namespace robsid::robust {

/// How many plateaus there are of each length.
struct PlateauLengths {
  struct Entry {
    Index length = 0;
    Index count = 0;
  };

  std::vector<Entry> entries{};  ///< Ascending.

  void add(Index length, Index count = 1);
  void merge(const PlateauLengths& later, Index sign = 1);
  /// How many have at least this length, and how many repeated readings those hold.
  [[nodiscard]] Index count(Index least = 2) const;
  [[nodiscard]] Index repeats(Index least = 2) const;
  [[nodiscard]] Index longest() const { return entries.empty() ? 0 : entries.back().length; }
};
ROBSID_WIRE(PlateauLengths, entries)

struct PlateauProbe {
  Index column = 0;
  FreezeRule rule{};  ///< As far as it is known.
};
ROBSID_WIRE(PlateauProbe, column, rule)

struct PlateauCensus {
  PlateauLengths lengths{};         ///< Of those that lie within a segment.
  std::vector<Plateau> crossing{};  ///< The others.
  std::vector<double> moves{};      ///< Into and out of the first ten thousand or so.
  double smallest_move = std::numeric_limits<double>::infinity();
  std::vector<double> stretches{};  ///< As usual_quantum() takes them.

  static PlateauCensus measure(const Readings& readings, const PlateauProbe& probe);
  void merge(PlateauCensus& later);
};
ROBSID_WIRE(PlateauCensus, lengths, crossing, moves, smallest_move, stretches)

/// How many moves are about the smallest one, or return to the value before.
Index count_near_repeats(const Readings& readings, const PlateauProbe& probe);

/// The plateaus that a rule does not put down to chance.
struct Freezes {
  PlateauLengths frozen{};
  std::vector<double> values{};  ///< Of the first frozen ones.
  std::optional<Plateau> first_value{};

  /// Of those that lie within a segment.
  static Freezes measure(const Readings& readings, const PlateauProbe& probe);
  /// Returns whether the plateau is frozen.
  bool add(const Plateau& plateau, const FreezeRule& rule);
  void merge(Freezes& later);
};
ROBSID_WIRE(Freezes, frozen, values, first_value)

}  // namespace robsid::robust
