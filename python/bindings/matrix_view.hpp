#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "robsid/types.hpp"

/// Passes a two-dimensional array of doubles in any layout as a MatrixView, without a copy.
/// Nothing is converted here (robsid._arrays.as_table does that), so the caller owns the memory.
template <>
struct nanobind::detail::type_caster<robsid::MatrixView> {
  using Array = ndarray<const double, numpy, ndim<2>, device::cpu>;
  NB_TYPE_CASTER(robsid::MatrixView, make_caster<Array>::Name)

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    Array array;
    if (!try_cast(source, array, false)) return false;
    value = {array.data(), static_cast<robsid::Index>(array.shape(0)),
             static_cast<robsid::Index>(array.shape(1)), array.stride(0), array.stride(1)};
    return true;
  }
};
