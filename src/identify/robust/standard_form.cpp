#include "identify/robust/standard_form.hpp"

#include <cmath>
#include <numeric>

#include "core/linalg.hpp"
#include "identify/robust/quantile.hpp"
#include "kernels/step_table.hpp"
#include "solve/conditioning.hpp"
#include "solve/moments.hpp"

namespace robsid::robust {
namespace {

Frame median_frame(const Structure& structure, Index states,
                   const std::vector<ColumnSurvey>& columns) {
  std::vector<Location> places;
  for (const ColumnSurvey& column : columns) {
    Location place = locate(column.spaced, structure.offset);
    for (const double fallback : {column.high - column.low, std::abs(column.high), 1.0}) {
      if (!std::isnormal(place.spread)) place.spread = fallback;
    }
    places.push_back(place);
  }
  std::vector<Location> lines;
  for (const Tap& tap : regressor_taps(structure, states, std::ssize(columns) - states)) {
    lines.push_back(places[tap.column]);
  }
  if (structure.offset) lines.push_back({0, 1});
  lines.insert(lines.end(), places.begin(), places.begin() + states);
  Frame frame{.centre = Vector(lines.size()), .scale = Vector(lines.size())};
  for (Index line = 0; line < std::ssize(lines); ++line) {
    frame.centre[line] = lines[line].centre;
    frame.scale[line] = 1 / lines[line].spread;
  }
  return frame;
}

/// Pulls each step towards the centre until its regressors are no longer than is usual.
void shorten_steps(StepTable& table, const Frame& frame) {
  const auto [steps, p, n] = table.shape();
  const auto lines = [&](Index block) {
    return Eigen::Map<Matrix>(table.panel(block), table.shape().regressors, kBlock)
        .leftCols(table.block(block).count);
  };
  Eigen::RowVectorXd lengths = Eigen::RowVectorXd::Zero(steps);
  for (Index block = 0; block < table.blocks(); ++block) {
    auto z = lines(block);
    for (Index j = 0; j < p; ++j) {
      lengths.segment(block * kBlock, z.cols()).array() +=
          ((z.row(j).array() - frame.centre[j]) * frame.scale[j]).square();
    }
  }
  std::vector<double> moved(lengths.begin(), lengths.end());
  std::erase(moved, 0.0);
  const double usual = moved.empty() ? 1 : quantile(moved, 0.5);
  const Eigen::RowVectorXd factors = (usual / lengths.array().max(usual)).sqrt();
  for (Index block = 0; block < table.blocks(); ++block) {
    auto z = lines(block);
    for (Index j = 0; j < p; ++j) {
      z.row(j) = frame.centre[j] + (z.row(j).array() - frame.centre[j]) *
                                       factors.segment(block * kBlock, z.cols()).array();
    }
  }
}

/// Those of `redundant` that are so in the whole log: a rare move may lie outside the sample.
std::vector<Redundancy> confirmed(std::vector<Redundancy> redundant, const Source& source,
                                  const Frame& frame, Context& context) {
  const std::vector<Redundancy> everywhere = condition(source, frame, context).redundant;
  std::erase_if(redundant, [&](const Redundancy& found) {
    return std::ranges::find(everywhere, found.column, &Redundancy::column) == everywhere.end();
  });
  return redundant;
}

/// Whitens the regressors that are not redundant, after making `gram` definite on them.
Matrix ridged_basis(Matrix& gram, const std::vector<Redundancy>& redundant) {
  gram.diagonal().array() += 1e-8 * gram.trace();
  Matrix pick = Matrix::Zero(gram.rows() - std::ssize(redundant), gram.rows());
  for (Index column = 0, row = 0; column < gram.rows(); ++column) {
    if (std::ranges::find(redundant, column, &Redundancy::column) != redundant.end()) continue;
    pick(row++, column) = 1;
  }
  const Matrix kept = times_transposed(times(pick, gram), pick);
  return times(whitener(kept), pick);
}

}  // namespace

StandardForm standard_form(const Structure& structure, const std::vector<ColumnSurvey>& columns,
                           const Source& source, std::span<const Range> sample, Context& context) {
  StandardForm form{.frame = median_frame(structure, source.shape().targets, columns)};
  StepTable table = source.select(sample, {}, context);
  shorten_steps(table, form.frame);
  const Conditioning found = condition(table, form.frame, context);
  Matrix gram = measure_moments(table, form.frame, context).gram;
  form.redundant = found.redundant;
  if (!form.redundant.empty() && table.shape().steps < source.shape().steps) {
    form.redundant = confirmed(form.redundant, source, form.frame, context);
  }
  const Matrix basis = form.redundant.size() == found.redundant.size()
                           ? standard_coefficients(table, found.frame, found.whitener)
                           : ridged_basis(gram, form.redundant);
  const double length = std::sqrt(static_cast<double>(table.shape().steps));
  form.frame.basis = length * basis;
  form.unbasis = times_transposed(gram, basis) / length;
  return form;
}

Matrix to_standard(const StandardForm& form, const Matrix& coef, bool has_intercept) {
  const Frame& frame = form.frame;
  const Index p = coef.cols();
  Matrix standard = coef;
  for (Index row = 0; row < coef.rows(); ++row) {
    auto values = standard.row(row);
    if (has_intercept) values[p - 1] += values.dot(frame.centre.head(p)) - frame.centre[p + row];
    values = values.cwiseQuotient(frame.scale.head(p).transpose()) * frame.scale[p + row];
  }
  return times(standard, form.unbasis);
}

Location locate(std::vector<double> values, bool centred) {
  // An odd count has one median, whatever the sign of the unit.
  if (values.size() % 2 == 0 && !values.empty()) values.pop_back();
  const double centre = centred ? quantile(values, 0.5) : 0;
  for (double& value : values) value = std::abs(value - centre);
  std::erase(values, 0.0);
  return {centre, quantile(values, 0.5)};
}

}  // namespace robsid::robust
