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

StepSet::StepSet(StepTable table, std::span<const Range> steps, std::vector<Prior> priors,
                 const Setting& setting, Context& context)
    : linked(table.shape().steps),
      prior(std::move(priors)),
      table_(std::make_shared<const StepTable>(std::move(table))),
      setting_(&setting),
      context_(&context),
      shape_(table_->shape()) {
  const Index rows = shape_.regressors + shape_.targets;
  Index step = 0;
  for (const Range& range : steps) {
    for (const Index end = step++ + range.size(); step < end; ++step) {
      linked[step] = table_->at(step, rows) == table_->at(step - 1, rows) + 1;
    }
  }
}

StepSet StepSet::select(std::span<const Range> steps) const {
  return {table_ ? table_->select(steps, {}, *context_)
                 : source_->select(steps, setting_->form.frame, *context_),
          steps, gather(prior, steps), *setting_, *context_};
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
