#include "identify/subspace/records.hpp"

#include <algorithm>

namespace robsid::subspace {

void Records::copy_input(Index input, Index delay, Range run, Range rows, double* line) const {
  const Index early = std::clamp<Index>(run.begin + delay - rows.begin, 0, rows.size());
  std::fill_n(line, early, inputs(input, run.begin));
  if (early == rows.size()) return;
  std::copy_n(&inputs(input, rows.begin + early - delay), rows.size() - early, line + early);
}

Records Records::heads(double share) const {
  Records head = *this;
  for (Range& run : head.runs) {
    const auto rest = static_cast<Index>((1 - share) * static_cast<double>(run.size()));
    run.end -= rest;
    head.seen.middleCols(run.end, rest).setZero();
  }
  return head;
}

}  // namespace robsid::subspace
