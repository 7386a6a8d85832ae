#pragma once

#include "robsid/types.hpp"

namespace robsid {

/// The s with s = a s + forcing. Throws InputError if `a` integrates and the forcing is not zero.
Vector equilibrium(const Matrix& a, const Vector& forcing);

}  // namespace robsid
