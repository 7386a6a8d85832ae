#pragma once

// ARX regressions on an orthonormal basis of filters (Takenaka-Malmquist). Poles at zero give plain
// lags, and a few slow ones reach as far back as hundreds of lags would.

#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "identify/subspace/records.hpp"

namespace robsid::subspace {

/// `count` poles: plain lags, and then time constants that grow evenly to a share of `rows`.
std::vector<double> basis_poles(Index count, Index rows);

/// The poles at zero come first.
struct ArxForm {
  std::vector<double> output_poles;
  std::vector<double> input_poles;
  std::vector<Index> delay;
  bool offset = true;

  /// As many lines, all of them plain lags.
  [[nodiscard]] ArxForm plain() const {
    return {std::vector<double>(output_poles.size()), std::vector<double>(input_poles.size()),
            delay, offset};
  }
};

/// Least squares of some lines on others.
struct LineFit {
  Matrix coef;      ///< A row per target, and a column per line of the regression, zero if unused.
  Vector variance;  ///< Of what is left of each target.
};

/// The lines of a regression over all rows of some records, and their weighted Gram matrix. They
/// are the past of each input and of each output, a constant, the inputs, and the outputs.
class Arx {
 public:
  /// `records` must outlive it. A row has the weight of its share of seen outputs, times its
  /// entry of `factors` if those are given.
  Arx(const Records& records, ArxForm form, const Vector& factors = {});

  [[nodiscard]] const ArxForm& form() const { return form_; }
  [[nodiscard]] const Records& records() const { return records_; }
  [[nodiscard]] Range input_past(Index input) const;
  [[nodiscard]] Range output_past(Index output) const;
  /// Among the inputs and then the outputs.
  [[nodiscard]] Range signal_past(Index signal) const;
  /// All lines that end before a row.
  [[nodiscard]] Range past() const { return {0, output_past(outputs() - 1).end}; }
  [[nodiscard]] Index constant() const { return past().end; }
  [[nodiscard]] Range present_inputs() const { return {constant() + 1, constant() + 1 + inputs()}; }
  [[nodiscard]] Range present_outputs() const { return {present_inputs().end, lines()}; }
  [[nodiscard]] Index lines() const { return present_inputs().end + outputs(); }
  [[nodiscard]] Index inputs() const { return records_.inputs.rows(); }
  [[nodiscard]] Index outputs() const { return records_.outputs.rows(); }
  [[nodiscard]] const Matrix& gram() const { return gram_; }
  /// Per row; zero where the past is too short.
  [[nodiscard]] const Vector& usable() const { return usable_; }
  [[nodiscard]] double weight() const { return weight_; }

  void set_delay(Index input, Index delay);
  /// Multiplies each row's usable() weight by a factor.
  void reweigh(const Vector& factors);
  /// Takes the gram() and the weight() of other records in place of its own.
  void use_sums(Matrix gram, double weight);

  [[nodiscard]] LineFit regress(Range targets, std::initializer_list<Range> regressors) const;
  /// The outputs on the past and the constant, and on the present inputs if `direct`.
  [[nodiscard]] LineFit predictor(bool direct) const;
  /// The targets less a fit's predictions, a row each.
  [[nodiscard]] Matrix residuals(Range targets, const Matrix& coef) const;

  /// [A1 .. Ak] of a predictor whose output poles are all zero.
  [[nodiscard]] Matrix lag_matrix(const Matrix& coef) const;
  /// past[t+1] = advance() lines[t].
  [[nodiscard]] Matrix advance() const;

 private:
  [[nodiscard]] Matrix dense_gram() const;
  /// For weights that are mostly zero.
  [[nodiscard]] Matrix sparse_gram(const Vector& weights) const;
  /// Sums the products of some lines with all anew.
  void update_sums(Range changed);
  /// With plain lags, a sum differs from that of the next newer lags only at the rows after which
  /// the weight changes. So the products with the present lines give all the others.
  void sum_plain_lags(const Vector& weight_changes);
  [[nodiscard]] double* line(Index block, Index index) const;
  void fill(const double* values, std::span<const double> poles, Index past, Index present);
  void fill_input(Index input);

  const Records& records_;
  ArxForm form_;
  mutable Buffer panels_;
  Vector usable_;
  Vector weights_;  // padded to whole blocks
  double weight_ = 0;
  Matrix gram_;
};

/// The coefficients of least squares from the Gram matrix of the regressors and their products with
/// the targets, a row each. A slight ridge settles what the regressors leave open.
Matrix solve_normal(Matrix gram, const Matrix& cross);

/// v[t] = a (v[t-1] .. v[t-k]) + drive[t], from zero in the first k rows of each run.
Matrix lag_response(const Matrix& a, const Matrix& drive, const std::vector<Range>& runs);

}  // namespace robsid::subspace
