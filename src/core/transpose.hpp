#pragma once

#include "robsid/types.hpp"

namespace robsid {

/// Copies the given rows of `from` so that column j runs on from `to + j * stride`.
void copy_to_columns(const MatrixView& from, Range rows, double* to, Index stride);

}  // namespace robsid
