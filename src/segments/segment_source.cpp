#include "segments/segment_source.hpp"

#include "kernels/portable_pass.hpp"
#include "kernels/step_table.hpp"

namespace robsid {
namespace {

/// A pass that is borrowed here, and owned where it arrives.
struct SentPass {
  std::shared_ptr<const Pass> pass;

  friend void transfer(Writer& out, SentPass& sent) { sent.pass->describe(out); }
  friend void transfer(Reader& in, SentPass& sent) { sent.pass = PassKinds::decode(in); }
};

struct SentTable {
  std::shared_ptr<StepTable> table;

  friend void transfer(auto& wire, SentTable& sent) {
    Shape shape = sent.table ? sent.table->shape() : Shape();
    bool has_intercept = sent.table && sent.table->has_intercept();
    wire(shape, has_intercept);
    if (!sent.table) sent.table = std::make_shared<StepTable>(shape, has_intercept);
    for (Index first = 0; first < shape.steps; first += kBlock) {
      for (Index line = 0; line <= shape.regressors + shape.targets; ++line) {
        wire.bytes(&sent.table->at(first, line),
                   std::min(kBlock, shape.steps - first) * sizeof(double));
      }
    }
  }
};

StepCensus lay_out_steps(Segment& segment, const Structure& structure, const Structure& usable) {
  UsableSteps steps = usable_steps(segment.window(), usable, segment.own());
  SegmentState& state = segment.edit();
  state = {.limits = std::move(state.limits), .own = {structure, std::move(steps.rows)}};
  StepCensus census = StepCensus::of(segment, kOwnSteps);
  census.missing = steps.missing;
  return census;
}

Each<Index> count_usable(const Segment& segment, const std::vector<Structure>& structures) {
  Each<Index> counts;
  for (const Structure& structure : structures) {
    counts.answers.push_back(usable_steps(segment.window(), structure, segment.own()).count);
  }
  return counts;
}

Totals run_pass(const Segment& segment, StepChoice choice, const SentPass& sent,
                const Frame& frame) {
  return segment.source(choice).run(*sent.pass, frame, segment.context());
}

std::vector<SentTable> select_steps(const Segment& segment, StepChoice choice,
                                    const std::vector<Pick>& picks, const Frame& frame) {
  const std::vector<Range> steps = steps_of(picks_in(segment.index(), picks));
  if (steps.empty()) return {};
  return {{std::make_shared<StepTable>(
      segment.source(choice).select(steps, frame, segment.context()))}};
}

/// Copies `piece` into `table` from the step `to` on, and returns the step after it.
Index copy_piece(StepTable& piece, StepTable& table, Index to) {
  const auto [steps, p, n] = piece.shape();
  for (Index from = 0; from < steps;) {
    const Index count = std::min({steps - from, kBlock - from % kBlock, kBlock - to % kBlock});
    for (Index line = 0; line <= p + n; ++line) {
      std::copy_n(&piece.at(from, line), count, &table.at(to, line));
    }
    from += count;
    to += count;
  }
  return to;
}

}  // namespace

StepCensus StepCensus::of(const Segment& segment, StepChoice choice) {
  const SignalSource source = segment.source(choice);
  return {.counts = {source.shape().steps}, .magnitudes = source.magnitudes()};
}

void StepCensus::merge(StepCensus& later) {
  merge_answers(counts, later.counts);
  missing += later.missing;
  magnitudes = magnitudes.cwiseMax(later.magnitudes);
}

SegmentSource::SegmentSource(SegmentedLog& log, const Structure& structure, const Structure& usable)
    : SegmentSource(log, structure, kOwnSteps, log.ask<lay_out_steps>(structure, usable)) {}

SegmentSource::SegmentSource(SegmentedLog& log, Structure structure, StepChoice choice,
                             StepCensus census)
    : log_(&log),
      structure_(std::move(structure)),
      choice_(choice),
      census_(std::move(census)),
      numbering_(census_.counts) {}

Shape SegmentSource::shape() const {
  const Index targets = std::ssize(log_->head().states);
  return {numbering_.total(), census_.magnitudes.size() - targets, targets};
}

Totals SegmentSource::run(const Pass& pass, const Frame& frame, Context& /*context*/) const {
  return log_->ask<run_pass>(choice_, SentPass{{std::shared_ptr<void>(), &pass}}, frame);
}

StepTable SegmentSource::select(std::span<const Range> steps, const Frame& frame,
                                Context& /*context*/) const {
  const std::vector<Pick> picks = numbering_.picks(steps);
  Shape selected = frame.apply(shape());
  selected.steps = picks.empty() ? 0 : picks.back().at + picks.back().steps.size();
  if (picks.empty()) return StepTable(selected);
  if (picks.front().segment == picks.back().segment) {
    return std::move(*log_->ask<select_steps>(choice_, picks, frame)[0].table);
  }
  // Where a pass is cheap, a large selection comes in batches, so that it is not held twice.
  constexpr Index kBatchValues = 250'000;
  const Index batch = log_->is_local() ? kBatchValues / (selected.regressors + selected.targets) + 1
                                       : selected.steps;
  std::optional<StepTable> table;
  for (auto first = picks.begin(); first != picks.end();) {
    const auto last =
        std::ranges::lower_bound(first, picks.end(), first->at + batch, {}, &Pick::at);
    Index to = first->at;
    for (const SentTable& piece :
         log_->ask<select_steps>(choice_, std::vector(first, last), frame)) {
      if (!table) table.emplace(selected, piece.table->has_intercept());
      to = copy_piece(*piece.table, *table, to);
    }
    first = last;
  }
  return std::move(table).value();
}

std::vector<Index> count_steps(SegmentedLog& log, const std::vector<Structure>& structures) {
  return log.ask<count_usable>(structures).answers;
}

}  // namespace robsid
