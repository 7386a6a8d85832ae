#include "identify/choice/adequacy.hpp"

#include <algorithm>
#include <cmath>

#include "core/steps.hpp"
#include "identify/subspace/arx.hpp"
#include "identify/subspace/dead_time.hpp"
#include "identify/tuning.hpp"

namespace robsid::choice {
namespace {

using subspace::Arx;
using subspace::Records;

/// The value that a chi-squared variable exceeds with this chance, after Wilson and Hilferty, and
/// with a bound on the normal quantile that errs on the high side.
double chi_squared_limit(double freedom, double chance) {
  const double spread = 2 / (9 * freedom);
  const double logs = -2 * std::log(chance);
  return freedom * std::pow(1 - spread + std::sqrt((logs - std::log(logs)) * spread), 3);
}

/// A sensor that is held or coarse repeats most of its values, which one lag takes for the plant.
bool mostly_repeats(std::span<const double> values) {
  Index moves = 0;
  Index repeated = 0;
  for (std::size_t row = 2; row < values.size(); ++row) {
    const bool moved = std::abs(values[row - 1] - values[row - 2]) > 0;
    moves += moved ? 1 : 0;
    repeated += moved && values[row] == values[row - 1] ? 1 : 0;
  }
  return 2 * repeated > moves;
}

/// The fit's residuals, in units of its noise, as the outputs. Readings that repeat are not seen.
Records residual_records(const Fit& fit, const Dataset& sample, const Vector& scores) {
  const Index rows = sample.signals.rows();
  const Index outputs = std::ssize(sample.states);
  const Vector& noise = fit.model.detector->noise;
  const auto column = [&](Index col) {
    return Eigen::Map<const Eigen::ArrayXd>(sample.signals.column(col).data(), rows);
  };
  Records records{disturbances({.model = fit.model, .dataset = sample}, 1).transpose(),
                  Matrix::Zero(outputs, rows), Matrix(std::ssize(sample.inputs), rows),
                  Vector(outputs), unbroken_rows(sample, 0)};
  for (Index output = 0; output < outputs; ++output) {
    auto residuals = records.outputs.row(output).array();
    const Eigen::ArrayXd values = column(output);
    records.seen.row(output).tail(rows - 1) =
        (values.tail(rows - 1) != values.head(rows - 1)).cast<double>();
    records.seen.row(output).array() *= residuals.isFinite().cast<double>();
    residuals = (records.seen.row(output).array() > 0)
                    .select((residuals / noise[output]).min(1e12).max(-1e12), 0);
    const double typical =
        (values.isFinite() && scores.array() <= 1).select(values.abs(), 0).sum() / rows;
    records.floor[output] = std::min(1e4, std::pow(1e-11 * typical / noise[output], 2)) + 1e-100;
  }
  for (Index input = 0; input < records.inputs.rows(); ++input) {
    const auto values = column(outputs + input);
    const Eigen::ArrayXd known =
        values.isFinite().select(values, 0) / (sample.signals.magnitude(outputs + input) + 1e-300);
    const Eigen::ArrayXd centred = values.isFinite().select(
        known - known.sum() / std::max<double>(values.isFinite().count(), 1), 0);
    const double spread = std::sqrt(centred.square().mean());
    records.inputs.row(input) = centred * (spread > 1e-14 ? 1 / spread : 0);
  }
  return records;
}

/// Lagrange multiplier tests of each residual on its own past and on the inputs, and of all on all.
bool can_be_foretold(const Records& healthy, const Structure& structure, double chance) {
  const Index outputs = healthy.outputs.rows();
  const Index inputs = healthy.inputs.rows();
  const Index rows = healthy.rows();
  const auto count = [&](Index signals) {
    return std::clamp<Index>(std::min(rows / 20, tuning::kMostBasisLines / 3) / signals, 1, 4);
  };
  const Arx arx(healthy, {subspace::basis_poles(count(outputs), rows),
                          subspace::basis_poles(count(std::max<Index>(inputs, 1)) + 1, rows),
                          structure.delay});
  const Range constant{arx.constant(), arx.constant() + 1};
  // A long log shows flaws too small to matter, so it counts as a shorter one.
  const double weight = std::min(arx.weight(), tuning::kAdequacyRows);
  const auto stands_out = [&](Range targets, std::initializer_list<Range> regressors, Index tests) {
    Index used = 0;
    for (const Range& range : regressors) used += range.size();
    const Eigen::ArrayXd floor =
        healthy.floor.segment(targets.begin - arx.present_outputs().begin, targets.size());
    const Eigen::ArrayXd left = (arx.regress(targets, regressors).variance.array() + floor) /
                                (arx.regress(targets, {constant}).variance.array() + floor);
    const auto freedom = static_cast<double>(used - 1);
    // Outputs that share their noise would repeat one another's evidence, so each stands alone.
    return freedom > 0 &&
           (weight - freedom) * -std::log(left.minCoeff()) >
               chi_squared_limit(freedom, chance / static_cast<double>(tests * outputs));
  };
  const Range of_inputs{0, arx.output_past(0).begin};
  for (Index output = 0; output < outputs; ++output) {
    const Index line = arx.present_outputs().begin + output;
    const Range own = arx.output_past(output);
    if (stands_out({line, line + 1}, {{own.begin, own.begin + 1}, constant}, 4) ||
        stands_out({line, line + 1}, {own, constant}, 4)) {
      return true;
    }
  }
  return stands_out(arx.present_outputs(), {of_inputs, constant, arx.present_inputs()}, 4) ||
         (outputs > 1 && stands_out(arx.present_outputs(), {arx.past(), constant}, 4));
}

/// An input that changes on every row leaves no trace of a long dead time but at that very lag.
bool acts_much_later(const Records& healthy, Index input, double chance) {
  const Index rows = healthy.rows();
  const Index outputs = healthy.outputs.rows();
  const Index longest = std::min(subspace::longest_delay(healthy),
                                 tuning::kCorrelationWork / (outputs * healthy.inputs.size()));
  const Vector moves =
      healthy.inputs.row(input).tail(rows - 1) - healthy.inputs.row(input).head(rows - 1);
  const double limit = chi_squared_limit(1, chance / static_cast<double>(outputs * longest + 1));
  for (Index output = 0; output < outputs; ++output) {
    const auto errors = healthy.outputs.row(output);
    // The product with the input's moves has the variance that the errors' own moves give it.
    const double variance =
        (errors.squaredNorm() / rows + healthy.floor[output]) * moves.squaredNorm();
    for (Index lag = 2; lag <= longest; ++lag) {
      const Index count = rows - 1 - lag;
      if (std::pow(errors.tail(count).dot(moves.head(count)), 2) > limit * variance) return true;
    }
  }
  return false;
}

/// The inputs foretell most of what the model misses at the flagged steps, so those are the
/// plant's.
bool inputs_explain(Records all, const Structure& structure) {
  // Without noise the residuals are vast, and the regression's ridge would drown the inputs.
  const Vector shrunk = (all.outputs.array().square().rowwise().mean() + 1).rsqrt();
  all.outputs = shrunk.asDiagonal() * all.outputs;
  const Index count = std::min(tuning::kMostBasisLines / 3, all.rows() / 20) / all.inputs.rows();
  const Arx arx(
      all,
      {{0}, subspace::basis_poles(std::clamp<Index>(count, 1, 12), all.rows()), structure.delay});
  const auto left = [&](std::initializer_list<Range> regressors) -> Eigen::ArrayXd {
    return arx.regress(arx.present_outputs(), regressors).variance;
  };
  const Range constant{arx.constant(), arx.constant() + 1};
  const Range of_inputs{0, arx.output_past(0).begin};
  const Eigen::ArrayXd after = left({of_inputs, constant, arx.present_inputs()});
  // Slow filters of any input can mimic one lasting push, but add nothing to the push's own past.
  const Eigen::ArrayXd evidence =
      arx.weight() *
      (left({{of_inputs.end, constant.end}}) / arx.predictor(true).variance.array()).log();
  return (after + shrunk.array().square() < tuning::kUnexplainedFlags * left({constant}) &&
          evidence > tuning::kEffectPrice * static_cast<double>(of_inputs.size()))
      .any();
}

}  // namespace

Adequacy judge_adequacy(const Fit& fit, const Dataset& sample, const Vector& scores) {
  const Index outputs = std::ssize(sample.states);
  const Index inputs = std::ssize(sample.inputs);
  for (Index output = 0; output < outputs; ++output) {
    if (mostly_repeats(sample.signals.column(output))) return Adequacy::kInadequate;
  }
  Records records = residual_records(fit, sample, scores);
  const bool flags_in_doubt =
      inputs > 0 && (scores.array() > 1).any() && inputs_explain(records, fit.model.structure);
  const Vector healthy = (scores.array() <= 1).cast<double>();
  records.outputs = records.outputs * healthy.asDiagonal();
  records.seen = records.seen * healthy.asDiagonal();
  // A few large residuals would drown what the others show.
  for (Index output = 0; output < outputs; ++output) {
    auto residuals = records.outputs.row(output);
    const double limit =
        2.5 * residuals.lpNorm<1>() / std::max(records.seen.row(output).sum(), 1.0);
    residuals = residuals.cwiseMin(limit).cwiseMax(-limit);
  }
  // With few readings a test has little power, and a needless search costs little.
  const double chance = std::clamp(tuning::kDoubtedReadings / (records.seen.sum() + 1),
                                   tuning::kLeastDoubt, tuning::kMostDoubt);
  if (can_be_foretold(records, fit.model.structure, chance)) return Adequacy::kInadequate;
  const Matrix& errors = fit.findings->standard_errors;
  for (Index input = 0; input < inputs; ++input) {
    const bool acts_at_once =
        (fit.model.B.col(input).cwiseAbs().array() > 5 * errors.col(outputs + input).array()).any();
    if (!acts_at_once && acts_much_later(records, input, chance / inputs)) {
      return Adequacy::kInadequate;
    }
  }
  return flags_in_doubt ? Adequacy::kFlagsInDoubt : Adequacy::kAdequate;
}

}  // namespace robsid::choice
