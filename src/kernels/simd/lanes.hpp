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

/// Transposes a square of kLanes vectors.
inline void transpose(Lanes* square) {
#ifdef __AVX2__
  const Lanes even[2] = {__builtin_shufflevector(square[0], square[1], 0, 4, 2, 6),
                         __builtin_shufflevector(square[2], square[3], 0, 4, 2, 6)};
  const Lanes odd[2] = {__builtin_shufflevector(square[0], square[1], 1, 5, 3, 7),
                        __builtin_shufflevector(square[2], square[3], 1, 5, 3, 7)};
  square[0] = __builtin_shufflevector(even[0], even[1], 0, 1, 4, 5);
  square[1] = __builtin_shufflevector(odd[0], odd[1], 0, 1, 4, 5);
  square[2] = __builtin_shufflevector(even[0], even[1], 2, 3, 6, 7);
  square[3] = __builtin_shufflevector(odd[0], odd[1], 2, 3, 6, 7);
#else
  const Lanes first = __builtin_shufflevector(square[0], square[1], 0, 2);
  square[1] = __builtin_shufflevector(square[0], square[1], 1, 3);
  square[0] = first;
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
