#include "kernels/pass.hpp"

#include <algorithm>
#include <stdexcept>

namespace robsid {

void Pass::describe(Writer& /*out*/) const {
  throw std::logic_error("this pass needs its steps in memory");
}

void Totals::merge(const Totals& later) {
  using Array = Eigen::Map<Eigen::ArrayXd>;
  using ConstArray = Eigen::Map<const Eigen::ArrayXd>;
  Array(sums.data(), std::ssize(sums)) += ConstArray(later.sums.data(), std::ssize(sums));
  for (std::size_t i = 0; i < maxima.size(); ++i) maxima[i] = std::max(maxima[i], later.maxima[i]);
  kept.insert(kept.end(), later.kept.begin(), later.kept.end());
}

}  // namespace robsid
