#pragma once

// The one measure by which structures are compared: the mean of the log prediction error on all
// rows, and on each run's last rows under a fit without them, plus a price per parameter.

#include <cmath>
#include <vector>

#include "identify/subspace/records.hpp"
#include "robsid/model.hpp"

namespace robsid::choice {

/// How one structure predicts.
struct Score {
  Structure structure{};
  Index parameters = 0;
  Vector fitted{};    ///< Each output's error variance on all rows.
  Vector held_out{};  ///< The same on the held-out rows.
  double overdispersion = 1;
  bool unstable = false;
  double uncertainty = 0;  ///< As from step_uncertainty(); 0 where it is not known.
  /// The log_variance() of a free run, for a structure that is judged by single steps.
  double free_run = HUGE_VAL;
};

class Criterion {
 public:
  /// `records` must outlive it. It judges free runs, or else predictions one step ahead.
  Criterion(const subspace::Records& records, bool free_run);

  [[nodiscard]] bool free_run() const { return free_run_; }
  [[nodiscard]] const subspace::Records& records() const { return records_; }
  /// The records without their held-out rows.
  [[nodiscard]] const subspace::Records& heads() const { return heads_; }
  [[nodiscard]] double cells() const { return cells_; }
  /// Whether the heads have enough readings for so many parameters and states.
  [[nodiscard]] bool affords(Index parameters, Index order) const;

  /// From the errors, at all rows, of a fit to records() and of a fit to heads().
  [[nodiscard]] Score score(Structure structure, Index parameters, const Matrix& errors,
                            const Matrix& errors_of_heads) const;
  /// The lower the better. Errors that are correlated tell less, which raises the price.
  [[nodiscard]] double value(const Score& score, double overdispersion) const;
  /// The part of that value which is not its errors.
  [[nodiscard]] double charge(const Score& score, double overdispersion) const;
  [[nodiscard]] double price(Index parameters, double overdispersion) const;
  /// The mean over the outputs, on all rows.
  [[nodiscard]] double log_variance(const Matrix& errors) const;
  /// The value of predicting each output by its mean.
  [[nodiscard]] double log_spread() const { return spread_.array().log().mean(); }
  /// Whether errors with this log_variance() leave little of the outputs.
  [[nodiscard]] bool runs_well(double log_variance) const;
  /// 100 (1 - |y - yhat| / |y - mean y|) per output, on the held-out rows.
  [[nodiscard]] Vector held_out_fit(const Score& score) const;

 private:
  const subspace::Records& records_;
  subspace::Records heads_;
  Matrix held_out_;
  Vector spread_;
  bool free_run_;
  double cells_;
};

}  // namespace robsid::choice
