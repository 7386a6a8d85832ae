#pragma once

// Work on each step by itself.

#include "kernels/simd/lanes.hpp"

namespace robsid::ROBSID_ISA {

/// Vectors per group of kWidthStep / 2 or kWidthStep steps.
inline constexpr int kGroup = 6;

inline void pack(double* out, const double* const* columns, Size lines, Size start, Size count,
                 const double* centre, const double* scale) {
  for (Size j = 0; j < lines; ++j, out += kBlock) {
    const double* from = columns[j] + start;
    const double shift = centre[j];
    const double factor = scale[j];
    Size t = 0;
    for (; t + 2 * kLanes <= count; t += 2 * kLanes) {
      // Too many columns stream at once for the processor to foresee the next block.
      __builtin_prefetch(from + t + kBlock, 0, 2);
      store(out + t, (load(from + t) - shift) * factor);
      store(out + t + kLanes, (load(from + t + kLanes) - shift) * factor);
    }
    for (; t < count; ++t) out[t] = (from[t] - shift) * factor;
  }
}

inline void dots(double* out, const double* a, const double* b, Size lines, Size width) {
  for (Size t = 0; t < width; t += kGroup * kLanes) {
    Lanes sums[kGroup] = {};
    for (Size j = 0; j < lines; ++j) {
#pragma GCC unroll 6
      for (int v = 0; v < kGroup; ++v) {
        const Size at = j * kBlock + t + v * kLanes;
        sums[v] += load(a + at) * load(b + at);
      }
    }
#pragma GCC unroll 6
    for (int v = 0; v < kGroup; ++v) store(out + t + v * kLanes, sums[v]);
  }
}

template <bool kAdd>
inline void scale_steps(double* out, const double* panel, Size lines, const double* factors,
                        Size width) {
  for (Size t = 0; t < width; t += kGroup * kLanes) {
    Lanes group[kGroup];
#pragma GCC unroll 6
    for (int v = 0; v < kGroup; ++v) group[v] = load(factors + t + v * kLanes);
    for (Size j = 0; j < lines; ++j) {
#pragma GCC unroll 6
      for (int v = 0; v < kGroup; ++v) {
        const Size at = j * kBlock + t + v * kLanes;
        const Lanes scaled = load(panel + at) * group[v];
        store(out + at, kAdd ? load(out + at) + scaled : scaled);
      }
    }
  }
}

inline void absolute_sums(double* sums, const double* panel, Size lines, Size width) {
  for (Size j = 0; j < lines; ++j) {
    double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
    for (Size t = 0; t < width; ++t) sum += __builtin_fabs(panel[j * kBlock + t]);
    sums[j] += sum;
  }
}

inline double largest(const double* line, Size count) {
  double most = 0;
#pragma omp simd reduction(max : most)
  for (Size t = 0; t < count; ++t) most = line[t] > most ? line[t] : most;
  return most;
}

inline NormSums reweigh(double* weights, const double* squares, double smoothing, Size count) {
  double norms = 0;
  double smoothed = 0;
  double weight_sum = 0;
  double aligned = 0;
  double square_sum = 0;
#pragma omp simd reduction(+ : norms, smoothed, weight_sum, aligned, square_sum)
  for (Size t = 0; t < count; ++t) {
    const double square = squares[t];
    const double omega = __builtin_sqrt(square + smoothing * smoothing);
    const double weight = 1 / omega;
    weights[t] = weight;
    norms += __builtin_sqrt(square);
    smoothed += omega;
    weight_sum += weight;
    aligned += square * weight;
    square_sum += square;
  }
  return {norms, smoothed, weight_sum, aligned, square_sum};
}

inline TrimmedSums trim(double* inside, const double* squares, double limit, Size count,
                        Size width) {
  double norms = 0;
  double kept = 0;
  double kept_squares = 0;
#pragma omp simd reduction(+ : norms, kept, kept_squares)
  for (Size t = 0; t < count; ++t) {
    const double weight = squares[t] <= limit ? 1 : 0;
    inside[t] = weight;
    norms += __builtin_sqrt(squares[t]);
    kept += weight;
    kept_squares += weight * squares[t];
  }
  for (Size t = count; t < width; ++t) inside[t] = 0;
  return {norms, kept, kept_squares};
}

inline void leave_out(double* distances, double* leverages, const double* sizes,
                      const double* weights, Size width) {
#pragma omp simd
  for (Size t = 0; t < width; ++t) {
    const double pull = weights[t] * leverages[t];
    const double rest = pull < 1 - 1e-6 ? 1 - pull : 1e-6;
    distances[t] = sizes[t] / (rest * (rest + leverages[t]));
    leverages[t] /= rest;
  }
}

inline void narrow(float* out, const double* line, Size count) {
#pragma omp simd
  for (Size t = 0; t < count; ++t) out[t] = static_cast<float>(line[t] < 1e30 ? line[t] : 1e30);
}

}  // namespace robsid::ROBSID_ISA
