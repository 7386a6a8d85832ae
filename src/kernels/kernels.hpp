#pragma once

// The arithmetic of a pass. It works on panels: a panel holds one block of steps, with a line of
// kBlock doubles per column, so that time is contiguous and a block stays in the cache.
// This header is compiled per instruction set and so must not bring in Eigen.

#include <cstddef>

namespace robsid {

using Size = std::ptrdiff_t;

/// Steps per block. A line is then an odd number of cache lines, which spreads a panel over all
/// cache sets.
inline constexpr Size kBlock = 120;
/// Kernels work on the first `width` steps of each line, a multiple of this.
inline constexpr Size kWidthStep = 24;

/// The fewest rows and columns of a small product.
inline constexpr Size kLeastSmallSide = 5;

/// The outputs of a product with one vector come in groups of this many.
inline constexpr Size kOutputGroup = 12;

/// Sums over the steps of a block, where omega = sqrt(|r|^2 + smoothing^2).
struct NormSums {
  double norms = 0;     ///< |r|
  double smoothed = 0;  ///< omega
  double weights = 0;   ///< 1 / omega
  double aligned = 0;   ///< |r|^2 / omega
  double squares = 0;   ///< |r|^2
};

struct TrimmedSums {
  double norms = 0;    ///< |r| over all steps
  double count = 0;    ///< the steps inside the limit
  double squares = 0;  ///< |r|^2 over those
};

/// x0 <- keep x0 + x1 + in0 and x1 <- x1 - beta x0 + in1, along lines of a block.
struct SectionFilter {
  const double* in[2];
  double* out[2];  ///< The states before each step.
  double keep;
  double beta;
  double state[2];
};

/// Sums over the residuals r that were seen, under Student's t with a squared scale v.
struct StudentSums {
  double loss = 0;     ///< (freedom + 1) log(1 + r^2 / (v freedom))
  double weights = 0;  ///< w = (freedom + 1) / (freedom + r^2 / v)
  double squares = 0;  ///< w r^2
};

/// Matrices are row-major and dense. `out` may be one of the operands unless it is a product's.
struct Kernels {
  const char* name;

  /// out_j[t] = (columns[j][start + t] - centre[j]) * scale[j] for t < count, which may be any.
  void (*pack)(double* out, const double* const* columns, Size lines, Size start, Size count,
               const double* centre, const double* scale);

  /// out = coef in, with `coef` outs by ins.
  void (*multiply)(double* out, const double* coef, Size outs, const double* in, Size ins,
                   Size width);
  /// out = coef in for a square `coef` that is zero above its diagonal, at half the cost.
  void (*multiply_lower)(double* out, const double* coef, const double* in, Size lines, Size width);
  /// out = base - coef in. `out` may be `base`.
  void (*residual)(double* out, const double* base, const double* coef, Size outs, const double* in,
                   Size ins, Size width);
  /// sums += a b', a matrix of a_lines by b_lines.
  void (*cross)(double* sums, const double* a, Size a_lines, const double* b, Size b_lines,
                Size width);
  /// sums += a b' where that is symmetric, at half the cost: only the lower triangle is right.
  void (*gram)(double* sums, const double* a, const double* b, Size lines, Size width);
  /// out = a b for plain matrices, not panels: `rows` by `depth`, and `depth` by `cols`.
  void (*small_product)(double* out, const double* a, const double* b, Size rows, Size depth,
                        Size cols);
  /// One group of outputs: the sum over k < ins of in[k] times row k of `factors`.
  void (*vector_product)(double* out, const double* factors, const double* in, Size ins);

  /// out[t] = the sum over lines j of a_j[t] b_j[t].
  void (*dots)(double* out, const double* a, const double* b, Size lines, Size width);
  /// out_j[t] = panel_j[t] factors[t].
  void (*scale)(double* out, const double* panel, Size lines, const double* factors, Size width);
  /// out_j[t] += panel_j[t] factors[t].
  void (*add_scaled)(double* out, const double* panel, Size lines, const double* factors,
                     Size width);
  /// sums[j] += the sum over t of |panel_j[t]|.
  void (*absolute_sums)(double* sums, const double* panel, Size lines, Size width);
  /// The largest of a line's first `count` values and zero.
  double (*largest)(const double* line, Size count);

  /// weights[t] = 1 / omega from the `squares` |r|^2, for t < count, which may be any.
  NormSums (*reweigh)(double* weights, const double* squares, double smoothing, Size count);
  /// inside[t] = 1 where squares[t] <= limit and t < count, else 0, for t < width.
  TrimmedSums (*trim)(double* inside, const double* squares, double limit, Size count, Size width);
  /// For steps that have these `weights` in a fit: their squared residuals `sizes` over their own
  /// variance, and their `leverages`, both as if the step had been left out.
  void (*leave_out)(double* distances, double* leverages, const double* sizes,
                    const double* weights, Size width);
  /// out[t] = line[t] for t < count, or 1e30 where that is less or line[t] is NaN.
  void (*narrow)(float* out, const double* line, Size count);

  /// Advances each filter by `width` steps.
  void (*run_sections)(SectionFilter* filters, Size count, Size width);
  /// Passes a line through first-order all-pass stages with gains sqrt(1 - pole^2). Line k of `out`
  /// gets the state of stage k before each step; `width` may be any number.
  void (*all_pass_cascade)(double* out, const double* in, const double* poles, const double* gains,
                           double* states, Size stages, Size width);
  /// The weights of Student's t, times `seen`, which is 0 or 1.
  StudentSums (*student)(double* weights, const double* residuals, const double* seen,
                         double variance, double freedom, Size width);
};

/// The fastest kernels that this processor can run.
const Kernels& kernels();

namespace baseline {
extern const Kernels kKernels;
}
namespace avx2 {
extern const Kernels kKernels;
}

}  // namespace robsid
