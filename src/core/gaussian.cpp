#include "core/gaussian.hpp"

#include <algorithm>
#include <cmath>

namespace robsid {
namespace {

/// The point with `chance` above it, to 3e-3 (Abramowitz and Stegun, 26.2.22).
double normal_quantile(double chance) {
  const double t = std::sqrt(-2 * std::log(chance));
  return t - (2.30753 + 0.27061 * t) / (1 + 0.99229 * t + 0.04481 * t * t);
}

}  // namespace

double hotelling_limit(double size, double freedom, double chance) {
  const double z = normal_quantile(chance);
  // With less to spare, the approximation has no root.
  const double spare = std::max(freedom - size + 1, 0.6 * z * z);
  const double a = 2 / (9 * size);
  const double b = 2 / (9 * spare);
  const double lead = (1 - b) * (1 - b) - z * z * b;
  const double middle = (1 - a) * (1 - b);
  const double last = (1 - a) * (1 - a) - z * z * a;
  const double root = (middle + std::sqrt(middle * middle - lead * last)) / lead;
  return size * (spare + size - 1) / spare * root * root * root;
}

}  // namespace robsid
