#include "model/delay_line.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace robsid {

DelayLine::DelayLine(std::vector<Index> delay) : delay_(std::move(delay)) {
  const Index inputs = std::ssize(delay_);
  const Index longest = delay_.empty() ? 0 : std::ranges::max(delay_);
  values_.setZero(std::bit_ceil(static_cast<std::size_t>(longest + 1)), inputs);
  variances_ = values_;
  drive_.setOnes(inputs + 1);
  reset();
}

void DelayLine::reset() {
  count_ = 0;
  last_.setConstant(values_.cols(), NAN);
  last_variance_.setZero(values_.cols());
  moves_.setZero(values_.cols());
}

void DelayLine::hold(const Vector& inputs) {
  reset();
  push(inputs.data());
}

bool DelayLine::push(const double* inputs) {
  constexpr Index kRecentRows = 200;
  const double share = 1 / static_cast<double>(std::clamp<Index>(count_, 1, kRecentRows));
  const Index newest = count_ & (values_.rows() - 1);
  for (Index input = 0; input < last_.size(); ++input) {
    if (std::isfinite(inputs[input])) {
      const double move = inputs[input] - last_[input];
      if (std::isfinite(move * move)) moves_[input] += share * (move * move - moves_[input]);
      last_[input] = inputs[input];
      last_variance_[input] = 0;
    } else {
      last_variance_[input] += moves_[input];
    }
    values_(newest, input) = last_[input];
    variances_(newest, input) = last_variance_[input];
  }
  if (count_ == 0 && last_.hasNaN()) return false;
  ++count_;
  in_doubt_ = false;
  for (Index input = 0; input < last_.size(); ++input) {
    drive_[input] = values_(slot(input), input);
    in_doubt_ = in_doubt_ || variances_(slot(input), input) > 0;
  }
  return true;
}

double DelayLine::doubt(Index input) const { return std::sqrt(variances_(slot(input), input)); }

Index DelayLine::slot(Index input) const {
  return std::max<Index>(count_ - 1 - delay_[input], 0) & (values_.rows() - 1);
}

}  // namespace robsid
