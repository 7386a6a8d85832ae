#pragma once

#include "robsid/types.hpp"

namespace robsid::subspace {

/// Each row's squared scale under Student's t, over the cells that are seen, plus its floor. It is
/// near the mean square unless a few errors are far larger than the rest.
Vector error_variance(const Matrix& errors, const Matrix& seen, const Vector& floor);

/// A weight for each row of a regression with these errors, which is small where one is large.
Vector row_weights(const Matrix& errors, const Matrix& seen, const Vector& floor);

/// How many consecutive errors are worth one independent error, by the method of batch means; the
/// geometric mean over the rows. It is 1 for white noise.
double overdispersion(const Matrix& errors, const Matrix& seen);

/// Replaces each cell that is not seen by the last one that is, or else by the first.
void hold_unseen(Matrix& values, const Matrix& seen);

}  // namespace robsid::subspace
