#include "kernels/view.hpp"

#include <utility>

namespace robsid {

View::View(const Source& source, Frame frame, Context& context)
    : source_(&source), frame_(std::move(frame)), shape_(frame_.apply(source.shape())) {
  // Packing alone is cheap, and worth saving only while the steps stay in the nearest caches.
  const Index most_values = frame_.basis ? 1'500'000 : (frame_.scale.size() > 0 ? 12'000 : 0);
  if (most_values > 0 && shape_.steps * (shape_.regressors + shape_.targets) <= most_values) {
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
