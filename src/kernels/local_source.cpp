#include "kernels/local_source.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/step_table.hpp"

namespace robsid {
namespace {

/// Into how many stretches a sweep is cut. That fixes the order of the additions, so it depends
/// on the problem alone: more for more work, and fewer where the totals are costly to merge.
Index stretch_count(const Shape& shape, Index totals_size) {
  constexpr double kWorkWorthAThread = 25'000;  // multiply-adds
  constexpr double kWorkPerMergedValue = 1'500;
  constexpr double kMostValuesInFlight = 2e6;
  const auto regressors = static_cast<double>(shape.regressors);
  const double work = static_cast<double>(shape.steps) *
                      (regressors * (static_cast<double>(shape.targets) + regressors / 2) + 50);
  const auto size = static_cast<double>(totals_size + 1);
  const double count = std::min({std::sqrt(work / kWorkWorthAThread),
                                 std::max(4.0, work / (kWorkPerMergedValue * size)),
                                 std::max(2.0, kMostValuesInFlight / size),
                                 static_cast<double>(block_count(shape.steps)), 256.0});
  return std::bit_floor(static_cast<unsigned>(std::max(count, 1.0)));
}

/// Calls `visit(stretch, blocks)` for near-equal stretches that cover all blocks.
template <class Visit>
void sweep(Index blocks, Index stretches, Context& context, const Visit& visit) {
  if (stretches == 1) {
    visit(0, Range{0, blocks});
    return;
  }
  context.parallel_for(stretches, [&](Index stretch) {
    visit(stretch, Range{blocks * stretch / stretches, blocks * (stretch + 1) / stretches});
  });
}

void poll_at(Index block, Context& context) {
  constexpr Index kBlocksPerPoll = 32;
  if (block % kBlocksPerPoll == 0) context.poll();
}

bool is_plain(const Frame& frame) {
  return frame.centre.size() + frame.scale.size() == 0 && !frame.regressors && !frame.basis &&
         !frame.target;
}

}  // namespace

/// Hands out panels that are ready. It allocates nothing, which counts on a short log.
class LocalSource::StoredReader final : public BlockReader {
 public:
  StoredReader(const LocalSource& source, Context& context)
      : source_(source), context_(context), shape_(source.shape()) {}

  [[nodiscard]] Shape shape() const override { return shape_; }

  Block read(Index block) override {
    poll_at(block, context_);
    return panel_block(source_.stored(block), shape_, block);
  }

 private:
  const LocalSource& source_;
  Context& context_;
  Shape shape_;
};

/// Packs steps into panels, in the coordinates of a frame.
class LocalSource::Reader final : public BlockReader {
 public:
  Reader(const LocalSource& source, const Frame& frame, Context& context)
      : source_(source),
        frame_(frame),
        context_(context),
        raw_(source.shape()),
        shape_(frame.apply(raw_)),
        columns_(raw_.regressors + raw_.targets + 1),
        centre_(Vector::Zero(columns_)),
        scale_(Vector::Ones(columns_)),
        panel_(shape_.regressors + shape_.targets + 1 + (frame.basis ? raw_.regressors : 0)) {
    centre_.head(frame.centre.size()) = frame.centre;
    scale_.head(frame.scale.size()) = frame.scale;
  }

  [[nodiscard]] Shape shape() const override { return shape_; }

  Block read(Index block) override {
    poll_at(block, context_);
    const Range steps{block * kBlock, std::min(raw_.steps, (block + 1) * kBlock)};
    fill({&steps, 1}, panel_.data());
    return panel_block(panel_.data(), shape_, block);
  }

  /// Writes `pieces`, at most kBlock steps in all, as one block.
  void fill(std::span<const Range> pieces, double* out) {
    const Index p = raw_.regressors;
    const Index shown = frame_.basis ? frame_.basis->cols() : shape_.regressors;
    double* z = frame_.basis ? panel_.line(shape_.regressors + shape_.targets + 1) : out;
    double* y = out + shape_.regressors * kBlock;
    Index count = 0;
    for (const Range& steps : pieces) {
      pack_regressors(steps, z + count);
      if (frame_.target) {
        pack(steps, {p + *frame_.target, p + *frame_.target + 1}, y + count);
        pack(steps, {columns_ - 1, columns_}, y + kBlock + count);
      } else {
        pack(steps, {p, columns_}, y + count);
      }
      count += steps.size();
    }
    const Index width = padded_width(count);
    if (width > count) {
      for (Index j = 0; j < shown; ++j)
        std::fill(z + j * kBlock + count, z + j * kBlock + width, 0.0);
      for (Index j = 0; j <= shape_.targets; ++j) {
        std::fill(y + j * kBlock + count, y + j * kBlock + width, 0.0);
      }
    }
    if (frame_.basis)
      kernels().multiply(out, frame_.basis->data(), shape_.regressors, z, shown, width);
  }

 private:
  void pack(Range steps, Range columns, double* out) const {
    source_.pack(steps, columns, &centre_[columns.begin], &scale_[columns.begin], out);
  }

  void pack_regressors(Range steps, double* out) const {
    if (!frame_.regressors) {
      pack(steps, {0, raw_.regressors}, out);
      return;
    }
    for (const Range& columns : *frame_.regressors) {
      pack(steps, columns, out);
      out += columns.size() * kBlock;
    }
  }

  const LocalSource& source_;
  const Frame& frame_;
  Context& context_;
  Shape raw_;
  Shape shape_;
  Index columns_;
  Vector centre_;
  Vector scale_;
  Panel panel_;
};

Totals LocalSource::run(const Pass& pass, const Frame& frame, Context& context) const {
  const Shape framed = frame.apply(shape());
  const bool ready = is_plain(frame) && stored(0) != nullptr;
  Totals totals = pass.start(framed);
  std::vector<Totals> later(stretch_count(framed, std::ssize(totals.sums)) - 1);
  sweep(block_count(framed.steps), std::ssize(later) + 1, context,
        [&](Index stretch, Range blocks) {
          Totals& own = stretch == 0 ? totals : later[stretch - 1] = pass.start(framed);
          if (ready) {
            StoredReader reader(*this, context);
            pass.run(reader, blocks, own);
          } else {
            Reader reader(*this, frame, context);
            pass.run(reader, blocks, own);
          }
        });
  for (const Totals& part : later) totals.merge(part);
  return totals;
}

StepTable LocalSource::select(std::span<const Range> steps, const Frame& frame,
                              Context& context) const {
  // The stretches, cut where the table's blocks meet.
  std::vector<Range> pieces;
  std::vector<Index> first_piece;
  Shape selected = frame.apply(shape());
  selected.steps = 0;
  for (Range rest : steps) {
    while (rest.size() > 0) {
      if (selected.steps % kBlock == 0) first_piece.push_back(std::ssize(pieces));
      const Index size = std::min(rest.size(), kBlock - selected.steps % kBlock);
      pieces.push_back({rest.begin, rest.begin + size});
      rest.begin += size;
      selected.steps += size;
    }
  }
  first_piece.push_back(std::ssize(pieces));

  const Index last = selected.regressors - 1;
  StepTable table(selected, has_intercept() && !frame.regressors && !frame.basis &&
                                (frame.centre.size() == 0 || frame.centre[last] == 0) &&
                                (frame.scale.size() == 0 || frame.scale[last] == 1));
  sweep(table.blocks(), stretch_count(selected, 0), context, [&](Index, Range blocks) {
    Reader reader(*this, frame, context);
    for (Index block = blocks.begin; block < blocks.end; ++block) {
      reader.fill({pieces.data() + first_piece[block], pieces.data() + first_piece[block + 1]},
                  table.panel(block));
    }
  });
  return table;
}

}  // namespace robsid
