#pragma once

#include <memory>

#include "kernels/source.hpp"
#include "kernels/step_table.hpp"

namespace robsid {

/// A source seen in one frame. Where the steps are few for what the frame costs to apply, they are
/// packed once and kept. The source must outlive the view.
class View {
 public:
  View(const Source& source, Frame frame, Context& context);

  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }

  Totals run(const Pass& pass, Context& context) const;
  StepTable select(std::span<const Range> steps, Context& context) const;

 private:
  const Source* source_;
  Frame frame_;
  Shape shape_;
  std::shared_ptr<const StepTable> packed_;
};

}  // namespace robsid
