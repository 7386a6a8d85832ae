#include "solve/interior/lorentz.hpp"

#include <cmath>

namespace robsid {

void LorentzBlock::tail_dots(Line& out, const double* a, const double* b) const {
  kernel_.dots(out.data(), a + kBlock, b + kBlock, tails_, width_);
}

void LorentzBlock::combine_tails(double* out, const double* a, const Line& a_factors,
                                 const double* b, const Line& b_factors) const {
  kernel_.scale(out + kBlock, a + kBlock, tails_, a_factors.data(), width_);
  kernel_.add_scaled(out + kBlock, b + kBlock, tails_, b_factors.data(), width_);
}

double LorentzBlock::total_product(const double* a, const double* b) const {
  Line products;
  kernel_.dots(products.data(), a, b, 1 + tails_, width_);
  return Eigen::Map<const Vector>(products.data(), count_).sum();
}

void LorentzBlock::find_scaling(const LorentzScaling& scaling, const double* slack,
                                const double* multiplier) const {
  Line of_slack;
  Line of_multiplier;
  Line mixed;
  tail_dots(of_slack, slack, slack);
  tail_dots(of_multiplier, multiplier, multiplier);
  tail_dots(mixed, slack, multiplier);
  const LorentzScaling at = scaling;
#pragma omp simd
  for (Index t = 0; t < count_; ++t) {
    const double slack_size = std::sqrt(at.slack_det[t] = slack[t] * slack[t] - of_slack[t]);
    const double multiplier_size =
        std::sqrt(at.multiplier_det[t] = multiplier[t] * multiplier[t] - of_multiplier[t]);
    const double over_both = 1 / (slack_size * multiplier_size);
    const double share =
        over_both / std::sqrt(2 + 2 * (slack[t] * multiplier[t] + mixed[t]) * over_both);
    of_slack[t] = share * multiplier_size;
    of_multiplier[t] = -share * slack_size;
    at.w[t] = of_slack[t] * slack[t] - of_multiplier[t] * multiplier[t];
    at.over_eta[t] = multiplier_size * std::sqrt(over_both);
  }
  combine_tails(at.w, slack, of_slack, multiplier, of_multiplier);
}

void LorentzBlock::unscale(double* out, const LorentzScaling& scaling, const double* point) const {
  Line along;
  Line over_eta{};
  tail_dots(along, scaling.w, point);
  const LorentzScaling at = scaling;
#pragma omp simd
  for (Index t = 0; t < count_; ++t) {
    const double head = point[t];
    over_eta[t] = at.over_eta[t];
    out[t] = (at.w[t] * head - along[t]) * over_eta[t];
    along[t] = (along[t] / (1 + at.w[t]) - head) * over_eta[t];
  }
  combine_tails(out, point, over_eta, at.w, along);
}

// With lambda = s / W and a = ds / W, the predicted W dz is -lambda - a. The target x solves
// lambda o x = level - a o (-lambda - a), in the Jordan product, so x = a + (level + a o a) /
// lambda.
void LorentzBlock::corrected_target(double* out, const LorentzScaling& scaling, const double* slack,
                                    double* predicted, const Line& levels, double* room) const {
  double* lambda = room;
  double* a = predicted;
  unscale(lambda, scaling, slack);
  unscale(a, scaling, predicted);
  Line of_a;
  Line of_lambda;
  tail_dots(of_a, a, a);
  tail_dots(of_lambda, lambda, a);
  const LorentzScaling at = scaling;
#pragma omp simd
  for (Index t = 0; t < count_; ++t) {
    const double det = at.slack_det[t] * at.over_eta[t] * at.over_eta[t];
    const double over_both = 1 / (det * lambda[t]);
    const double head =
        (lambda[t] * (levels[t] + a[t] * a[t] + of_a[t]) - 2 * a[t] * of_lambda[t]) * over_both *
        lambda[t];
    out[t] = a[t] + head;
    of_a[t] = 1 + 2 * a[t] * over_both * det;
    of_lambda[t] = -head * over_both * det;
  }
  combine_tails(out, a, of_a, lambda, of_lambda);
  unscale(out, scaling, out);
}

void LorentzBlock::step_ratios(Line& out, const double* point, const double* det,
                               const double* direction) const {
  Line squares;
  tail_dots(out, point, direction);
  tail_dots(squares, direction, direction);
#pragma omp simd
  for (Index t = 0; t < count_; ++t) {
    const double slope = point[t] * direction[t] - out[t];
    const double discriminant = slope * slope - det[t] * (direction[t] * direction[t] - squares[t]);
    out[t] = (std::sqrt(std::abs(discriminant)) - slope) / det[t];
  }
}

}  // namespace robsid
