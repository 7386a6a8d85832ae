#pragma once

#include <utility>
#include <vector>

#include "identify/subspace/records.hpp"
#include "simulate/random.hpp"

namespace robsid {

inline Matrix gaussian_matrix(Random& random, Index rows, Index cols) {
  Matrix values(rows, cols);
  for (Index at = 0; at < values.size(); ++at) values.data()[at] = random.gaussian();
  return values;
}

/// White noise in every signal, all of it seen.
inline subspace::Records random_records(Random& random, Index outputs, Index inputs,
                                        std::vector<Range> runs) {
  const Index rows = runs.back().end;
  return {gaussian_matrix(random, outputs, rows), Matrix::Ones(outputs, rows),
          gaussian_matrix(random, inputs, rows), Vector::Zero(outputs), std::move(runs)};
}

}  // namespace robsid
