#include "kernels/view.hpp"

#include <utility>

namespace robsid {

View::View(const Source& source, Frame frame, Context& context)
    : source_(&source), frame_(std::move(frame)), shape_(frame_.apply(source.shape())) {
  constexpr Index kMostPackedValues = 1'500'000;
  if (frame_.basis && shape_.steps * (shape_.regressors + shape_.targets) <= kMostPackedValues) {
    const Range all{0, shape_.steps};
    packed_ = std::make_shared<const StepTable>(source.select({&all, 1}, frame_, context));
  }
}

Totals View::run(const Pass& pass, Context& context) const {
  return packed_ ? packed_->run(pass, {}, context) : source_->run(pass, frame_, context);
}

StepTable View::select(std::span<const Range> steps, Context& context) const {
  return packed_ ? packed_->select(steps, {}, context) : source_->select(steps, frame_, context);
}

}  // namespace robsid
