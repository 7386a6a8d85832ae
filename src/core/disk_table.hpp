#pragma once

#include <algorithm>
#include <span>

#include "core/scratch_file.hpp"

namespace robsid {

/// Columns of doubles in a scratch file, which grows with the rows. It is laid out in tiles of
/// rows, so that a sweep over all columns reads it from start to end.
class DiskTable {
 public:
  static constexpr Index kTileRows = 8'192;

  /// `memory` is the limit that put the table on disk, and that work on it must keep to.
  DiskTable(Index cols, Index memory) : cols_(cols), memory_(memory) {}

  [[nodiscard]] Index memory() const { return memory_; }

  void read(Index col, Index first, std::span<double> values) const {
    for_pieces(col, first, values, [&](Index offset, std::span<double> piece) {
      file_.read(offset, piece.data(), static_cast<Index>(piece.size_bytes()));
    });
  }
  void write(Index col, Index first, std::span<const double> values) {
    for_pieces(col, first, values, [&](Index offset, std::span<const double> piece) {
      file_.write(offset, piece.data(), static_cast<Index>(piece.size_bytes()));
    });
  }

 private:
  template <class Values, class Visit>
  void for_pieces(Index col, Index row, Values values, const Visit& visit) const {
    while (!values.empty()) {
      const Index count = std::min(std::ssize(values), kTileRows - row % kTileRows);
      const Index place = (row / kTileRows * cols_ + col) * kTileRows + row % kTileRows;
      visit(place * Index{sizeof(double)}, values.first(count));
      values = values.subspan(count);
      row += count;
    }
  }

  ScratchFile file_;
  Index cols_;
  Index memory_;
};

}  // namespace robsid
