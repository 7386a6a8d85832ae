#include "identify/robust/step_set.hpp"

#include <numeric>

namespace robsid::robust {

StepSet::StepSet(const Source& source, std::span<const Range> rows, const Setting& setting,
                 Context& context)
    : linked(source.shape().steps, 1),
      prior(source.shape().steps, Prior::kOpen),
      source_(&source),
      setting_(&setting),
      context_(&context),
      shape_(setting.form.frame.apply(source.shape())) {
  Index step = 0;
  for (const Range& stretch : rows) {
    linked[step] = 0;
    step += stretch.size();
  }
}

StepSet StepSet::select(std::span<const Range> steps) const {
  StepSet part;
  part.table_ = std::make_shared<const StepTable>(
      table_ ? table_->select(steps, {}, *context_)
             : source_->select(steps, setting_->form.frame, *context_));
  part.setting_ = setting_;
  part.context_ = context_;
  part.shape_ = part.table_->shape();
  part.prior = gather(prior, steps);
  part.linked = gather(linked, steps);
  Index step = 0;
  for (const Range& range : steps) {
    part.linked[step] = 0;
    step += range.size();
  }
  return part;
}

Totals StepSet::run(const Pass& pass) const {
  return table_ ? table_->run(pass, {}, *context_)
                : source_->run(pass, setting_->form.frame, *context_);
}

Index count(const Marks& marks) { return std::reduce(marks.begin(), marks.end(), Index{0}); }

Marks marks_of(const StepSet& steps, Prior prior) {
  Marks marks(steps.size());
  std::ranges::transform(steps.prior, marks.begin(), [&](Prior own) { return own == prior; });
  return marks;
}

std::vector<Range> stretches_of(const Marks& marks) {
  std::vector<Range> stretches;
  for (auto end = marks.begin(); end != marks.end();) {
    const auto begin = std::find(end, marks.end(), 1);
    end = std::find(begin, marks.end(), 0);
    if (begin != end) stretches.push_back({begin - marks.begin(), end - marks.begin()});
  }
  return stretches;
}

Marks scatter(const Marks& marks, std::span<const Range> steps, Index size) {
  Marks spread(size);
  auto next = marks.begin();
  for (const Range& range : steps) {
    std::copy_n(next, range.size(), spread.begin() + range.begin);
    next += range.size();
  }
  return spread;
}

}  // namespace robsid::robust
