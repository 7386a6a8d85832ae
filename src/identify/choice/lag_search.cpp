#include "identify/choice/lag_search.hpp"

#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "identify/stability.hpp"
#include "identify/subspace/arx.hpp"
#include "identify/subspace/prediction_error.hpp"
#include "identify/tuning.hpp"

namespace robsid::choice {
namespace {

using subspace::Arx;
using subspace::Records;

subspace::ArxForm plain_form(const Structure& structure) {
  return {std::vector<double>(structure.lags), std::vector<double>(structure.input_lags),
          structure.delay, structure.offset};
}

Matrix errors_of(const Arx& arx, const Matrix& coef, bool free_run) {
  Matrix errors = arx.residuals(arx.present_outputs(), coef);
  const Records& records = arx.records();
  // A free run's errors are the one-step errors, passed through the model.
  if (free_run) return subspace::lag_response(arx.lag_matrix(coef), errors, records.runs);
  for (const Range& run : records.runs) {
    errors.middleCols(run.begin, std::min(run.size(), arx.output_past(0).size())).setZero();
  }
  return errors;
}

Score score_lags(const Structure& structure, Index parameters, const Criterion& criterion) {
  const Records& records = criterion.records();
  Arx arx(records, plain_form(structure));
  const Matrix first = arx.residuals(arx.present_outputs(), arx.predictor(structure.direct).coef);
  const Vector weights = subspace::row_weights(first, records.seen, records.floor);
  arx.reweigh(weights);
  const Matrix whole = arx.predictor(structure.direct).coef;
  arx.reweigh(weights.cwiseProduct(criterion.heads().seen.colwise().maxCoeff().transpose()));
  const Matrix part = arx.predictor(structure.direct).coef;
  Score score = criterion.score(structure, parameters, errors_of(arx, whole, criterion.free_run()),
                                errors_of(arx, part, criterion.free_run()));
  score.unstable = pole_beyond(companion_matrix(arx.lag_matrix(whole)), 1).has_value();
  if (!criterion.free_run()) score.free_run = criterion.log_variance(errors_of(arx, whole, true));
  return score;
}

}  // namespace

std::vector<Score> search_lags(const std::vector<Structure>& structures, const Criterion& criterion,
                               Context& context) {
  const Index outputs = criterion.records().outputs.rows();
  const Index inputs = criterion.records().inputs.rows();
  std::vector<Score> scores;
  int misses = 0;
  for (const Structure& structure : structures) {
    context.poll();
    const Index regressors = outputs * structure.lags + (structure.offset ? 1 : 0) +
                             inputs * (structure.input_lags + (structure.direct ? 1 : 0));
    const bool affordable = regressors <= tuning::kMostChosenRegressors &&
                            criterion.affords(regressors * outputs, outputs * structure.lags);
    if (!scores.empty() && (!affordable || misses == tuning::kLagPatience)) break;
    Score score = score_lags(structure, regressors * outputs, criterion);
    const bool better = std::ranges::all_of(scores, [&](const Score& other) {
      return criterion.value(score, score.overdispersion) <
             criterion.value(other, score.overdispersion);
    });
    misses = better ? 0 : misses + 1;
    scores.push_back(std::move(score));
  }
  return scores;
}

Matrix lag_model_errors(const Model& model, const Scaling& scaling, const Records& records,
                        bool free_run) {
  const Arx arx(records, plain_form(model.structure));
  const Index outputs = arx.outputs();
  const Index inputs = arx.inputs();
  Matrix coef = Matrix::Zero(outputs, arx.lines());
  coef.col(arx.constant()) = model.offset - scaling.centres(scaling.output_columns());
  const auto place = [&](Index line, Index column, const Vector& gains) {
    coef.col(line) = gains * scaling.columns[column].spread;
    coef.col(arx.constant()) += gains * scaling.columns[column].centre;
  };
  for (Index col = 0; col < model.A.cols(); ++col) {
    place(arx.output_past(col % outputs).begin + col / outputs, col % outputs, model.A.col(col));
  }
  for (Index col = 0; col < model.B.cols(); ++col) {
    place(arx.input_past(col % inputs).begin + col / inputs, outputs + col % inputs,
          model.B.col(col));
  }
  for (Index col = 0; col < model.D.cols(); ++col) {
    place(arx.present_inputs().begin + col, outputs + col, model.D.col(col));
  }
  coef = scaling.spreads(scaling.output_columns()).cwiseInverse().asDiagonal() * coef;
  return errors_of(arx, coef, free_run);
}

}  // namespace robsid::choice
