#pragma once

// Filters, whose every step waits for the one before. Several run at once to hide that wait.

#include "kernels/simd/lanes.hpp"

namespace robsid::ROBSID_ISA {

/// Keeps a decaying state from turning subnormal, which is slow.
inline double flushed(double value) { return value > -1e-40 && value < 1e-40 ? 0 : value; }

/// A filter per lane. Past `count`, the last filter runs again.
class SectionLanes {
 public:
  SectionLanes(SectionFilter* filters, Size count) {
    for (Size k = 0; k < kLanes; ++k) {
      own_[k] = filters + (k < count ? k : count - 1);
      keep_[k] = own_[k]->keep;
      beta_[k] = own_[k]->beta;
      for (int i = 0; i < 2; ++i) state_[i][k] = own_[k]->state[i];
    }
  }

  /// Takes kLanes steps from `t` on.
  [[gnu::always_inline]] void advance(Size t) {
    Lanes values[2][kLanes];
#pragma GCC unroll 2
    for (int i = 0; i < 2; ++i) {
#pragma GCC unroll 4
      for (Size k = 0; k < kLanes; ++k) values[i][k] = load(own_[k]->in[i] + t);
      transpose(values[i]);
    }
#pragma GCC unroll 4
    for (Size step = 0; step < kLanes; ++step) {
      const Lanes first = (state_[1] + values[0][step]) + keep_ * state_[0];
      const Lanes second = (state_[1] + values[1][step]) - beta_ * state_[0];
      values[0][step] = state_[0];
      values[1][step] = state_[1];
      state_[0] = first;
      state_[1] = second;
    }
#pragma GCC unroll 2
    for (int i = 0; i < 2; ++i) {
      transpose(values[i]);
#pragma GCC unroll 4
      for (Size k = 0; k < kLanes; ++k) store(own_[k]->out[i] + t, values[i][k]);
    }
  }

  void keep_states() const {
    for (Size k = 0; k < kLanes; ++k) {
      for (int i = 0; i < 2; ++i) own_[k]->state[i] = flushed(state_[i][k]);
    }
  }

 private:
  SectionFilter* own_[kLanes];
  Lanes keep_{};
  Lanes beta_{};
  Lanes state_[2]{};
};

inline void run_sections(SectionFilter* filters, Size count, Size width) {
  Size done = 0;
  for (; done + kLanes < count; done += 2 * kLanes) {
    SectionLanes first(filters + done, kLanes);
    SectionLanes second(filters + done + kLanes, count - done - kLanes);
    for (Size t = 0; t < width; t += kLanes) {
      first.advance(t);
      second.advance(t);
    }
    first.keep_states();
    second.keep_states();
  }
  if (done >= count) return;
  SectionLanes rest(filters + done, count - done);
  for (Size t = 0; t < width; t += kLanes) rest.advance(t);
  rest.keep_states();
}

inline void all_pass_cascade(double* out, const double* in, const double* poles,
                             const double* gains, double* states, Size stages, Size width) {
  for (Size t = 0; t < width; ++t) {
    double passed = in[t];
    for (Size k = 0; k < stages; ++k) {
      const double state = states[k];
      out[k * kBlock + t] = state;
      states[k] = poles[k] * state + gains[k] * passed;
      passed = gains[k] * state - poles[k] * passed;
    }
  }
  for (Size k = 0; k < stages; ++k) states[k] = flushed(states[k]);
}

inline StudentSums student(double* weights, const double* residuals, const double* seen,
                           double variance, double freedom, Size width) {
  // The logarithm is taken of products of this many terms, which cannot overflow.
  constexpr Size kFactors = kWidthStep;
  constexpr double kLargest = 1e12;
  const double inverse = 1 / (variance * freedom);
  const double top = 1 + 1 / freedom;
  StudentSums sums;
  for (Size first = 0; first < width; first += kFactors) {
    double product = 1;
    double weight_sum = 0;
    double squares = 0;
#pragma omp simd reduction(* : product) reduction(+ : weight_sum, squares)
    for (Size t = first; t < first + kFactors; ++t) {
      const double square = seen[t] * residuals[t] * residuals[t];
      const double term = 1 + square * inverse;
      weights[t] = seen[t] * top / term;
      product *= term < kLargest ? term : kLargest;
      weight_sum += weights[t];
      squares += weights[t] * square;
    }
    sums.loss += (freedom + 1) * __builtin_log(product);
    sums.weights += weight_sum;
    sums.squares += squares;
  }
  return sums;
}

}  // namespace robsid::ROBSID_ISA
