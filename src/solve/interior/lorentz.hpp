#pragma once

// The algebra of second-order cones {(head, tail): head >= |tail|}, for one block of steps at a
// time. A point is a panel: the line of heads, then the lines of the tails.

#include "solve/interior/cones.hpp"

namespace robsid {

/// The Nesterov-Todd scaling of a slack s and a multiplier z: the map W = eta H(w), where H(w) is
/// the hyperbolic rotation that takes (1, 0) to w, for which W z = s / W.
struct LorentzScaling {
  double* w;
  double* over_eta;
  double* slack_det;       ///< head^2 - |tail|^2
  double* multiplier_det;  ///< likewise
};

class LorentzBlock {
 public:
  LorentzBlock(const ConeBlock& block, Index tail_lines)
      : count_(block.count), width_(block.width), tails_(tail_lines) {}

  /// out[t] = <tail of a, tail of b>.
  void tail_dots(Line& out, const double* a, const double* b) const;
  /// The tail of out = that of a times a_factors, plus that of b times b_factors. `out` may be `a`.
  void combine_tails(double* out, const double* a, const Line& a_factors, const double* b,
                     const Line& b_factors) const;
  /// The sum over the block of <a, b>.
  [[nodiscard]] double total_product(const double* a, const double* b) const;

  void find_scaling(const LorentzScaling& scaling, const double* slack,
                    const double* multiplier) const;
  /// out = point / W. `out` may be `point`.
  void unscale(double* out, const LorentzScaling& scaling, const double* point) const;
  /// Mehrotra's target: z + dz = out - ds / W^2 aims at `levels` times (1, 0) and makes up for
  /// the predicted step, whose ds is in `predicted`. That and `room` are overwritten.
  void corrected_target(double* out, const LorentzScaling& scaling, const double* slack,
                        double* predicted, const Line& levels, double* room) const;
  /// The reciprocal of the longest step from `point` along `direction` that stays in the cone.
  void step_ratios(Line& out, const double* point, const double* det,
                   const double* direction) const;

 private:
  const Kernels& kernel_ = kernels();
  Index count_;
  Index width_;
  Index tails_;
};

}  // namespace robsid
