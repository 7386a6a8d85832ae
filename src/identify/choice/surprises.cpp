#include "identify/choice/surprises.hpp"

#include <algorithm>
#include <cmath>

#include "core/linalg.hpp"
#include "core/ranked.hpp"
#include "identify/stability.hpp"
#include "identify/subspace/arx.hpp"
#include "identify/subspace/dead_time.hpp"
#include "identify/tuning.hpp"
#include "robsid/limits.hpp"

namespace robsid::choice {
namespace {

using subspace::Arx;
using subspace::Records;

/// The variance of Gaussian noise with the median size of these errors.
double median_variance(const Matrix& errors, const Matrix& counted, Index output, Range rows) {
  constexpr double kMedianSquare = 0.455;
  std::vector<double> squares;
  squares.reserve(rows.size());
  for (Index row = rows.begin; row < rows.end; ++row) {
    if (counted(output, row) > 0) squares.push_back(errors(output, row) * errors(output, row));
  }
  return squares.empty() ? 0 : ranked(std::span(squares), std::ssize(squares) / 2) / kMedianSquare;
}

/// The noise at each cell: that of the whole log, or more where the rows around it are noisier.
Matrix noise_levels(const Matrix& errors, const Matrix& counted, const Vector& floor) {
  const Index rows = errors.cols();
  const Index parts = std::max<Index>(rows / tuning::kNoiseRows, 1);
  Matrix levels(errors.rows(), rows);
  for (Index output = 0; output < errors.rows(); ++output) {
    const double usual = median_variance(errors, counted, output, {0, rows});
    for (Index part = 0; part < parts; ++part) {
      const Range own{rows * part / parts, rows * (part + 1) / parts};
      const double local = median_variance(errors, counted, output, own);
      levels.row(output)
          .segment(own.begin, own.size())
          .setConstant(std::max(usual, local * tuning::kLocalShare) + floor[output]);
    }
  }
  return levels;
}

/// An ARX model of the mended readings: y[t] = a (y[t-1] .. y[t-k]) + drive[t] + e[t].
struct Healthy {
  Matrix a;
  Matrix drive;
  Matrix noise;  ///< The variance of e at each cell.
};

/// The rows' labels, and the readings as they should have been.
struct Explanation {
  Records mended;
  Matrix pushes;
  Vector weights;  ///< For the next regression: low at and after a fault.
};

Healthy fit_healthy(const Explanation& last, const subspace::ArxForm& form, int reweightings) {
  const Records& records = last.mended;
  Arx arx(records, form, last.weights);
  const Matrix counted = records.seen * arx.usable().cwiseProduct(last.weights).asDiagonal();
  for (int round = 0;; ++round) {
    const Matrix coef = arx.predictor(true).coef;
    const Matrix errors = arx.residuals(arx.present_outputs(), coef);
    Matrix noise = noise_levels(errors, counted, records.floor);
    if (round == reweightings) {
      Matrix on_outputs = Matrix::Zero(coef.rows(), coef.cols());
      const Index first = arx.output_past(0).begin;
      const Index count = arx.past().end - first;
      on_outputs.middleCols(first, count) = coef.middleCols(first, count);
      return {arx.lag_matrix(coef), arx.residuals(arx.present_outputs(), on_outputs) - errors,
              std::move(noise)};
    }
    const Matrix sizes = errors.cwiseAbs2().cwiseQuotient(noise).cwiseProduct(records.seen);
    arx.reweigh(last.weights.array() /
                (1 + sizes.colwise().maxCoeff().transpose().array() / tuning::kStartFreedom));
  }
}

/// Goes through the rows of a run, and labels each surprise.
class Explainer {
 public:
  Explainer(const Records& read, const Healthy& healthy, Range run)
      : read_(read),
        healthy_(healthy),
        run_(run),
        outputs_(read.outputs.rows()),
        lags_(healthy.a.cols() / outputs_),
        spreading_(healthy.a.cwiseAbs2()),
        values_(read.outputs.middleCols(run.begin, run.size()).rowwise().reverse().reshaped()),
        doubts_(Vector::Zero(values_.size())),
        fills_(read.seen.rowwise().mean().array() > tuning::kLeastSeenToFill),
        predicted_(outputs_),
        variance_(outputs_),
        surprise_(outputs_) {}

  void explain(Explanation& found) {
    for (Index row = run_.begin + lags_; row < run_.end; ++row) {
      predict(row, row <= doubted_ + lags_);
      bool surprised = false;
      for (Index output = 0; output < outputs_; ++output) {
        const double error = read_.outputs(output, row) - predicted_[output];
        const bool large =
            read_.seen(output, row) > 0 &&
            error * error > tuning::kSurprise * tuning::kSurprise * variance_[output];
        surprise_[output] = large ? error : 0;
        surprised = surprised || large;
      }
      found.weights[row] = healthy_.noise.col(row).cwiseQuotient(variance_).minCoeff();
      for (Index output = 0; output < outputs_; ++output) {
        if (read_.seen(output, row) == 0 && fills_[output]) replace(output, row);
      }
      if (surprised) settle(row, found);
    }
    found.mended.outputs.middleCols(run_.begin, run_.size()) =
        values_.reshaped(outputs_, run_.size()).rowwise().reverse();
  }

 private:
  [[nodiscard]] Index at(Index row) const { return outputs_ * (run_.end - 1 - row); }

  void predict(Index row, bool in_doubt) {
    const Index width = healthy_.a.cols();
    for (Index output = 0; output < outputs_; ++output) {
      predicted_[output] = healthy_.drive(output, row) +
                           healthy_.a.row(output).dot(values_.segment(at(row - 1), width));
      variance_[output] = healthy_.noise(output, row);
      if (in_doubt) {
        variance_[output] += spreading_.row(output).dot(doubts_.segment(at(row - 1), width));
      }
    }
  }

  void replace(Index output, Index row) {
    // A long loss must not let an unstable model run away, nor the doubt exceed the signal.
    values_[at(row) + output] =
        std::clamp(predicted_[output], -tuning::kFarReading, tuning::kFarReading);
    doubts_[at(row) + output] = std::min(variance_[output], 1.0);
    doubted_ = row;
  }

  /// -2 log likelihood of the rows that use `row`, with tails so heavy that another fault among
  /// them decides nothing.
  double cost_after(Index row) {
    double cost = 0;
    for (Index later = row + 1; later <= std::min(row + lags_, run_.end - 1); ++later) {
      predict(later, true);
      for (Index output = 0; output < outputs_; ++output) {
        if (read_.seen(output, later) == 0) continue;
        const double square = std::pow(read_.outputs(output, later) - predicted_[output], 2);
        cost += std::log(variance_[output]) + 2 * std::log1p(square / variance_[output] / 2);
      }
    }
    return cost;
  }

  void settle(Index row, Explanation& found) {
    const Vector as_read = values_.segment(at(row), outputs_);
    const Vector no_doubt = doubts_.segment(at(row), outputs_);
    const Vector errors = as_read - predicted_;
    for (Index output = 0; output < outputs_; ++output) {
      if (surprise_[output] != 0) replace(output, row);
    }
    Vector other = values_.segment(at(row), outputs_);
    Vector doubt = doubts_.segment(at(row), outputs_);
    const double if_misread = cost_after(row);
    values_.segment(at(row), outputs_) = as_read;
    doubts_.segment(at(row), outputs_) = no_doubt;
    if (cost_after(row) + tuning::kPushPrice < if_misread) {
      found.pushes.col(row) = errors;
      found.weights[row] = 0;
      return;
    }
    values_.segment(at(row), outputs_) = other;
    doubts_.segment(at(row), outputs_) = doubt;
    found.mended.seen.col(row) = (surprise_.array() == 0).select(read_.seen.col(row), 0);
  }

  const Records& read_;
  const Healthy& healthy_;
  Range run_;
  Index outputs_;
  Index lags_;
  Matrix spreading_;           // how the doubt about earlier values adds to a prediction's
  Vector values_;              // newest first
  Vector doubts_;              // the variance of each of those; 0 for a reading
  Index doubted_ = -kMaxLags;  // the last row with any
  Mask fills_;  // not for a slow sensor, whose model would be fitted to its own guesses
  Vector predicted_;
  Vector variance_;
  Vector surprise_;
};

Explanation nothing_explained(const Records& read) {
  return {read, Matrix::Zero(read.outputs.rows(), read.rows()), Vector::Ones(read.rows())};
}

/// The delay at which the marked rows follow the largest of an input's moves.
Index likeliest_delay(const Mask& marked, const Vector& moves, Index longest) {
  Vector sums = Vector::Zero(longest + 1);  // the longest delay first
  const Vector centred = moves.array() - moves.mean();
  for (Index row = 1; row < marked.size(); ++row) {
    const Index count = std::min(row, sums.size());
    if (marked[row]) sums.tail(count) += centred.segment(row - count, count);
  }
  Index delay = 0;
  sums.reverse().maxCoeff(&delay);
  return delay;
}

/// Whether the marked rows bunch, or follow the inputs or their moves. Where the noise is low, a
/// dead time makes a surprise of every step's arrival.
bool are_foretold(const Records& records, const Mask& marked) {
  const Index rows = records.rows();
  const Index inputs = records.inputs.rows();
  Records times{
      marked.cast<double>().transpose(),
      records.seen.colwise().minCoeff().cwiseMax(marked.cast<double>().matrix().transpose()),
      Matrix::Zero(2 * inputs, rows), Vector::Zero(1), records.runs};
  times.inputs.topRows(inputs) = records.inputs;
  times.inputs.bottomRightCorner(inputs, rows - 1) =
      (records.inputs.rightCols(rows - 1) - records.inputs.leftCols(rows - 1)).cwiseAbs();
  Arx arx(times, {{0, 0.7, 0.95}, {0, 0.8}, std::vector<Index>(2 * inputs)});
  const double before =
      arx.regress(arx.present_outputs(), {{arx.constant(), arx.constant() + 1}}).variance[0];
  const auto foretells = [&](double lines) {
    const double spare = 1 - lines / static_cast<double>(rows);
    return arx.predictor(true).variance[0] < (1 - tuning::kForetoldShare) * spare * before;
  };
  const auto lines = static_cast<double>(arx.lines());
  if (foretells(lines)) return true;
  const Index longest = subspace::longest_delay(records);
  for (Index moves = inputs; moves < 2 * inputs; ++moves) {
    arx.set_delay(moves, likeliest_delay(marked, times.inputs.row(moves), longest));
  }
  // The best of k delays explains as much by chance as 2 log k lines.
  return foretells(lines + 2 * static_cast<double>(inputs) * std::log1p(longest));
}

}  // namespace

double remove_faults(Records& records, bool offset) {
  const Index outputs = records.outputs.rows();
  const Index inputs = records.inputs.rows();
  const Index rows = records.rows();
  const Index lines = std::min(tuning::kMostBasisLines / 4, rows / 30);
  const subspace::ArxForm form{
      std::vector<double>(std::clamp<Index>(lines / outputs, 1, tuning::kScreeningLags)),
      subspace::basis_poles(std::clamp<Index>(lines / std::max<Index>(inputs, 1), 1, 10), rows),
      std::vector<Index>(inputs), offset};
  const auto faulty = [&](const Explanation& found) -> Mask {
    return (records.seen - found.mended.seen + found.pushes.cwiseAbs()).colwise().sum().array() > 0;
  };
  Explanation found = nothing_explained(records);
  Healthy healthy;
  for (int round = 0; round < tuning::kScreeningRounds; ++round) {
    healthy = fit_healthy(found, form, round == 0 ? 2 : 1);
    const Mask before = faulty(found);
    found = nothing_explained(records);
    for (const Range& run : records.runs) Explainer(records, healthy, run).explain(found);
    if ((faulty(found) != before).count() <= rows / tuning::kSettledRows) break;
  }
  const auto share = [&](const Mask& marked) {
    return static_cast<double>(marked.count()) / static_cast<double>(rows);
  };
  const Mask pushed = found.pushes.colwise().squaredNorm().array() > 0;
  const Mask faults = faulty(found);
  if (faults.any() && are_foretold(records, faults)) {
    records.outputs = (records.seen.array() > 0).select(records.outputs, found.mended.outputs);
    return 0;
  }
  records = std::move(found.mended);
  records.seen = records.seen * (!pushed).cast<double>().matrix().asDiagonal();
  if (share(pushed) > tuning::kLeastPushes && !are_foretold(records, pushed) &&
      !pole_beyond(companion_matrix(healthy.a), 1)) {
    records.outputs -= subspace::lag_response(healthy.a, found.pushes, records.runs);
  }
  return share(faults);
}

}  // namespace robsid::choice
