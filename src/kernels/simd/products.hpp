#pragma once

// Products of a small matrix and a panel. A tile of up to 12 vectors stays in registers.

#include "kernels/simd/lanes.hpp"

namespace robsid::ROBSID_ISA {

struct Product {
  double* out;
  const double* base;  // What the product is subtracted from; null for the plain product.
  const double* coef;
  Size coef_stride;
  const double* in;
  Size ins;
  Size width;
};

template <int kOuts, int kVectors, bool kSubtract>
inline void product_tiles(const Product& product) {
  const auto [out, base, coef, coef_stride, in, ins, width] = product;
  for (Size t = 0; t < width; t += kVectors * kLanes) {
    Lanes tile[kOuts][kVectors];
#pragma GCC unroll 6
    for (int i = 0; i < kOuts; ++i) {
#pragma GCC unroll 6
      for (int v = 0; v < kVectors; ++v) {
        tile[i][v] = kSubtract ? load(base + i * kBlock + t + v * kLanes) : Lanes{};
      }
    }
    for (Size k = 0; k < ins; ++k) {
#pragma GCC unroll 6
      for (int i = 0; i < kOuts; ++i) {
        const double factor = coef[i * coef_stride + k];
#pragma GCC unroll 6
        for (int v = 0; v < kVectors; ++v) {
          const Lanes term = factor * load(in + k * kBlock + t + v * kLanes);
          tile[i][v] = kSubtract ? tile[i][v] - term : tile[i][v] + term;
        }
      }
    }
#pragma GCC unroll 6
    for (int i = 0; i < kOuts; ++i) {
#pragma GCC unroll 6
      for (int v = 0; v < kVectors; ++v) store(out + i * kBlock + t + v * kLanes, tile[i][v]);
    }
  }
}

/// Cuts the outputs into near-equal groups of at most six, since a thin tile idles the processor.
template <bool kSubtract>
inline void run_product(Product product, Size outs, bool lower) {
  Size done = 0;
  for (Size groups = (outs + 5) / 6; groups > 0; --groups) {
    const Size size = (outs - done + groups - 1) / groups;
    done += size;
    if (lower) product.ins = done;
    switch (size) {
      case 1:
        product_tiles<1, 6, kSubtract>(product);
        break;
      case 2:
        product_tiles<2, 3, kSubtract>(product);
        break;
      case 3:
        product_tiles<3, 3, kSubtract>(product);
        break;
      case 4:
        product_tiles<4, 3, kSubtract>(product);
        break;
      case 5:
        product_tiles<5, 2, kSubtract>(product);
        break;
      default:
        product_tiles<6, 2, kSubtract>(product);
    }
    product.out += size * kBlock;
    product.coef += size * product.coef_stride;
    if (kSubtract) product.base += size * kBlock;
  }
}

inline void multiply(double* out, const double* coef, Size outs, const double* in, Size ins,
                     Size width) {
  run_product<false>({out, nullptr, coef, ins, in, ins, width}, outs, false);
}

inline void multiply_lower(double* out, const double* coef, const double* in, Size lines,
                           Size width) {
  run_product<false>({out, nullptr, coef, lines, in, lines, width}, lines, true);
}

inline void residual(double* out, const double* base, const double* coef, Size outs,
                     const double* in, Size ins, Size width) {
  run_product<true>({out, base, coef, ins, in, ins, width}, outs, false);
}

}  // namespace robsid::ROBSID_ISA
