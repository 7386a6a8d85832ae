#include "identify/robust/problem.hpp"

#include <algorithm>
#include <utility>

#include "solve/conditioning.hpp"

namespace robsid::robust {
namespace {

std::vector<Range> search_sample(const Shape& shape) {
  constexpr Index kSearchSteps = 3'000;
  return spread_steps(shape.steps, std::max(kSearchSteps, 25 * shape.regressors), kStretch);
}

/// The stretches that are in either ascending list, joined where they meet.
std::vector<Range> united(std::vector<Range> first, const std::vector<Range>& second) {
  first.insert(first.end(), second.begin(), second.end());
  std::ranges::sort(first, {}, &Range::begin);
  std::vector<Range> joined;
  for (const Range& range : first) {
    if (joined.empty() || range.begin > joined.back().end) joined.push_back(range);
    joined.back().end = std::max(joined.back().end, range.end);
  }
  return joined;
}

}  // namespace

Problem::Problem(SegmentSource usable, const Survey& found, const Matrix& known)
    : source(std::move(usable)),
      dataset(source.log().head()),
      structure(source.structure()),
      survey(found),
      columns(found.columns),
      sample(search_sample(source.shape())),
      setting{.form = standard_form(structure, columns, source, sample, source.log().context()),
              .lags = structure.lags,
              .inputs = std::ssize(dataset.inputs),
              .input_taps = taps_per_input(structure)},
      steps(source, setting) {
  if (known.size() > 0) setting.known = KnownEntries(known, setting.form, structure.offset);
  // A model from another method is only as exact as its solver's tolerance.
  const double least = setting.known.all() ? 1e-6 : 0;
  const Frame& frame = setting.form.frame;
  const Index n = steps.shape().targets;
  const Vector centres = frame.centre.tail(n).cwiseProduct(frame.scale.tail(n)).cwiseAbs();
  setting.precision.resize(n);
  setting.rounding.resize(n);
  for (Index state = 0; state < n; ++state) {
    setting.precision[state] = std::max(columns[state].precision, least);
    const double error = setting.precision[state] + columns[state].precision * centres[state];
    setting.rounding[state] = error * error;
  }
  setting.floor = setting.rounding;
  for (Index state = 0; state < n; ++state) raise_floor(state, columns[state].resolution);
}

void Problem::trust(const Mask& trusted) {
  if (trusted.size() == 0) return;
  const RowRule rows = RowRule::of(trusted);
  steps.trust(rows);
  sample = united(sample, steps.find(rows, [&](Index count) {
    return search_sample({count, steps.shape().regressors});
  }));
}

void Problem::raise_floor(Index state, double quantum) {
  const double size = quantum * setting.form.frame.scale.tail(setting.floor.size())[state];
  setting.floor[state] = std::max(setting.floor[state], quantum_variance(size));
}

Matrix Problem::original(const Matrix& coef) const {
  return setting.known.any() ? setting.known.complete(coef)
                             : original_coefficients(source, setting.form.frame, coef);
}

}  // namespace robsid::robust
