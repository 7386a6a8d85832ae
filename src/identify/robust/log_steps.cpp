#include "identify/robust/log_steps.hpp"

#include <algorithm>

namespace robsid::robust {
namespace {

Index own_step_count(const Segment& segment) {
  Index count = 0;
  for (const Range& stretch : segment.state().own.rows) count += stretch.size();
  return count;
}

/// The steps that end at one of the rule's rows, or up to `reach` rows later.
Marks steps_at(const Segment& segment, const RowRule& rule, Index reach) {
  const std::vector<Range> marked = rule.rows_in(segment);
  Marks marks(own_step_count(segment));
  auto next = marked.begin();
  Index first = 0;
  for (const Range& stretch : segment.state().own.rows) {
    while (next != marked.end() && next->end + reach <= stretch.begin) ++next;
    for (auto range = next; range != marked.end() && range->begin < stretch.end; ++range) {
      const Index begin = std::max(range->begin, stretch.begin);
      const Index end = std::min(range->end + reach, stretch.end);
      std::fill_n(marks.begin() + first + begin - stretch.begin, end - begin, 1);
    }
    first += stretch.size();
  }
  return marks;
}

std::vector<Prior> own_priors(const Segment& segment) {
  std::vector<Prior> prior = SegmentTrial::of(segment).prior;
  prior.resize(own_step_count(segment), Prior::kOpen);
  return prior;
}

void settle_open_steps(std::vector<Prior>& prior, const Marks& marks, Prior settled) {
  for (std::size_t step = 0; step < prior.size(); ++step) {
    if (marks[step] && prior[step] == Prior::kOpen) prior[step] = settled;
  }
}

std::vector<Prior> with_withheld(const Segment& segment, const std::vector<RowRule>& rules,
                                 bool anew) {
  std::vector<Prior> prior = own_priors(segment);
  if (anew) std::ranges::replace(prior, Prior::kWithheld, Prior::kOpen);
  for (const RowRule& rule : rules) {
    settle_open_steps(prior, steps_at(segment, rule, segment.state().own.structure.lags),
                      Prior::kWithheld);
  }
  return prior;
}

Index count_withheld_steps(const Segment& segment, const std::vector<RowRule>& rules) {
  return std::ranges::count(with_withheld(segment, rules, false), Prior::kWithheld);
}

Done withhold_steps(Segment& segment, const std::vector<RowRule>& rules, bool anew) {
  SegmentTrial::edit(segment).prior = with_withheld(segment, rules, anew);
  return {};
}

Done trust_steps(Segment& segment, const RowRule& rule) {
  std::vector<Prior> prior = own_priors(segment);
  settle_open_steps(prior, steps_at(segment, rule, 0), Prior::kTrusted);
  SegmentTrial::edit(segment).prior = std::move(prior);
  return {};
}

std::vector<Prior> gather_priors(const Segment& segment, const std::vector<Pick>& picks) {
  const std::vector<Range> steps = steps_of(picks_in(segment.index(), picks));
  return steps.empty() ? std::vector<Prior>() : gather(own_priors(segment), steps);
}

std::vector<Index> count_marked(const Segment& segment, const RowRule& rule) {
  return {count(steps_at(segment, rule, 0))};
}

/// `ranks` count the marked steps alone.
std::vector<Pick> locate_marked(const Segment& segment, const RowRule& rule,
                                const std::vector<Pick>& ranks) {
  const std::span<const Pick> own = picks_in(segment.index(), ranks);
  if (own.empty()) return {};
  const Marks marks = steps_at(segment, rule, 0);
  Marks wanted(count(marks));
  for (const Pick& pick : own) std::fill_n(&wanted[pick.steps.begin], pick.steps.size(), 1);
  std::vector<Pick> found;
  for (const Range& steps : stretches_of(scatter(wanted, stretches_of(marks), std::ssize(marks)))) {
    found.push_back({segment.index(), steps});
  }
  return found;
}

}  // namespace

SegmentStepSet::SegmentStepSet(const Segment& segment, const Setting& setting, StepChoice choice)
    : source(segment.source(choice)),
      steps(source, segment.state().steps(choice).rows, setting, segment.context()) {
  if (choice == kOwnSteps) std::ranges::copy(SegmentTrial::of(segment).prior, steps.prior.begin());
}

StepSet LogSteps::select(std::span<const Range> steps) const {
  return {source_->select(steps, setting_->form.frame, context()), steps, priors(steps), *setting_,
          context()};
}

std::vector<Prior> LogSteps::priors(std::span<const Range> steps) const {
  if (has_priors_) return source_->log().ask<gather_priors>(source_->numbering().picks(steps));
  Index count = 0;
  for (const Range& range : steps) count += range.size();
  return std::vector<Prior>(count);
}

std::vector<Range> LogSteps::find(const RowRule& rows,
                                  const std::function<std::vector<Range>(Index)>& choose) const {
  SegmentedLog& log = source_->log();
  const Numbering marked(log.ask<count_marked>(rows));
  std::vector<Range> steps;
  for (const Pick& pick : log.ask<locate_marked>(rows, marked.picks(choose(marked.total())))) {
    steps.push_back(source_->numbering().steps(pick));
  }
  return steps;
}

void LogSteps::trust(const RowRule& rows) {
  has_priors_ = true;
  source_->log().ask<trust_steps>(rows);
}

void LogSteps::withhold(const std::vector<RowRule>& rows, bool anew) {
  has_priors_ = true;
  source_->log().ask<withhold_steps>(rows, anew);
}

Index LogSteps::count_withheld(const std::vector<RowRule>& rows) const {
  return source_->log().ask<count_withheld_steps>(rows);
}

}  // namespace robsid::robust
