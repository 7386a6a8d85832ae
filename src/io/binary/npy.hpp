#pragma once

#include <string>
#include <string_view>

#include "io/bytes.hpp"
#include "robsid/table.hpp"

namespace robsid::io {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// A view of NumPy's file of one array: a vector, a matrix in either order, or records.
/// Only strings are copied.
Table read_npy(const Bytes& bytes, const std::string& name);

}  // namespace robsid::io
