#pragma once

// The vector type of the instruction set that this translation unit is compiled for.

#include "kernels/kernels.hpp"

namespace robsid::ROBSID_ISA {

#ifdef __AVX2__
inline constexpr Size kLanes = 4;
#else
inline constexpr Size kLanes = 2;
#endif

using Lanes = double __attribute__((vector_size(kLanes * sizeof(double))));

inline Lanes load(const double* from) {
  Lanes value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

inline void store(double* to, Lanes value) { __builtin_memcpy(to, &value, sizeof value); }

inline double total(Lanes value) {
#ifdef __AVX2__
  return (value[0] + value[1]) + (value[2] + value[3]);
#else
  return value[0] + value[1];
#endif
}

/// to[k] += total(values[k]) for k < 4.
inline void add_four_totals(double* to, const Lanes* values) {
#ifdef __AVX2__
  const auto pair_up = [](Lanes a, Lanes b) {
    return __builtin_shufflevector(a, b, 0, 4, 2, 6) + __builtin_shufflevector(a, b, 1, 5, 3, 7);
  };
  const Lanes low = pair_up(values[0], values[1]);
  const Lanes high = pair_up(values[2], values[3]);
  store(to, load(to) + (__builtin_shufflevector(low, high, 0, 1, 6, 7) +
                        __builtin_shufflevector(low, high, 2, 3, 4, 5)));
#else
  for (int k = 0; k < 4; ++k) to[k] += total(values[k]);
#endif
}

}  // namespace robsid::ROBSID_ISA
