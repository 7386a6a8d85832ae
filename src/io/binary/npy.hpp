#pragma once

#include <string>
#include <string_view>

#include "io/binary/stored_table.hpp"

namespace robsid::io {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// NumPy's file of one array: a vector, a matrix in either order, or records.
StoredTable read_npy(const Bytes& bytes, const std::string& name, bool transpose);

}  // namespace robsid::io
