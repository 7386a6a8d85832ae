#include "identify/robust/problem.hpp"

#include <utility>

#include "solve/conditioning.hpp"

namespace robsid::robust {
namespace {

std::vector<Range> search_sample(const Shape& shape) {
  constexpr Index kSearchSteps = 3'000;
  return spread_steps(shape.steps, std::max(kSearchSteps, 25 * shape.regressors), kStretch);
}

}  // namespace

Problem::Problem(const Dataset& log, const Structure& structure, std::vector<Range> usable,
                 const Matrix& known, Context& context)
    : dataset(without_overflow(log, context.threads())),
      structure(structure),
      rows(std::move(usable)),
      columns(survey(dataset, context)),
      source(dataset, structure, rows),
      sample(search_sample(source.shape())),
      setting{.form = standard_form(dataset, structure, columns, source, sample, context),
              .lags = structure.lags,
              .inputs = std::ssize(dataset.inputs)},
      steps(source, rows, setting, context) {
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
  const Marks marks = steps_at(stretches_of(Marks(trusted.begin(), trusted.end())), 0);
  Marks wanted(count(marks));
  for (const Range& part : search_sample({count(marks), steps.shape().regressors})) {
    std::fill_n(wanted.begin() + part.begin, part.size(), 1);
  }
  Marks sampled = scatter(wanted, stretches_of(marks), steps.size());
  for (const Range& part : sample) std::fill_n(sampled.begin() + part.begin, part.size(), 1);
  sample = stretches_of(sampled);
  for (Index step = 0; step < steps.size(); ++step) {
    if (marks[step]) steps.prior[step] = Prior::kTrusted;
  }
}

Marks Problem::steps_at(std::span<const Range> marked, Index reach) const {
  Marks marks(steps.size());
  auto next = marked.begin();
  Index first = 0;
  for (const Range& stretch : rows) {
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

void Problem::raise_floor(Index state, double quantum) {
  // Two readings make a step, and rounding adds a twelfth of the squared quantum to each.
  const double size = quantum * setting.form.frame.scale.tail(setting.floor.size())[state];
  setting.floor[state] = std::max(setting.floor[state], size * size / 6);
}

Matrix Problem::original(const Matrix& coef) const {
  return setting.known.any() ? setting.known.complete(coef)
                             : original_coefficients(source, setting.form.frame, coef);
}

}  // namespace robsid::robust
