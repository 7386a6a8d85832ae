#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/kalman_step.hpp"

namespace robsid {

/// A Kalman filter that outliers do not derail. A surprising row may hold a bad reading (an
/// additive outlier), a large innovation, or a push of the state in any direction. The row itself
/// cannot tell which, so a few accounts of the past run side by side until the rows that follow
/// have ruled out all but one. Without surprises it is the plain filter.
class RobustFilter {
 public:
  /// `form` must outlive it.
  explicit RobustFilter(const NormalForm& form);

  void reset() { count_ = 0; }
  /// Takes a row. Returns whether it had any reading, and an estimate to compare that with.
  bool push(const double* readings, const DelayLine& inputs);

  /// Of the last row, by the likeliest account.
  [[nodiscard]] const Comparison& comparison() const { return comparisons_[likeliest_parent_]; }
  /// Whether that row was predicted as surely as any, and was complete.
  [[nodiscard]] bool was_steady() const {
    return comparison().log_volume == 0 && comparison().readings == form_->outputs();
  }
  [[nodiscard]] bool started() const { return count_ > 0; }
  /// For the next row. It needs started().
  [[nodiscard]] const Vector& state() const { return accounts_[0].estimate.state; }
  /// Whether the state is about as well known as it will be.
  [[nodiscard]] bool settled() const;

 private:
  enum Cause : std::uint8_t { kBadReading, kLargeInnovation, kPush, kNone };

  struct Account {
    StateEstimate estimate{};
    double cost = 0;                    ///< -2 log likelihood, less that of the likeliest.
    std::array<double, kNone> rates{};  ///< How often each cause was seen lately.
    Index calm_rows = 0;                ///< Rows with readings since the start or a surprise.
  };

  /// A way to carry an account through the present row.
  struct Branch {
    double cost = 0;
    Index parent = 0;
    Cause cause = kNone;
  };

  [[nodiscard]] bool is_usual(const Comparison& comparison) const {
    return comparison.distance <= gates_[comparison.readings];
  }
  /// Whether the last row was no surprise, and the error of the state is small or has had its time.
  [[nodiscard]] bool is_calm() const;
  bool start(const double* readings, const DelayLine& inputs);
  void add_branches(Index parent);
  void follow(const Branch& branch, const double* readings, const DelayLine& inputs, Account& next);
  void withhold_worst(const StateEstimate& now, Index parent, const double* readings,
                      const DelayLine& inputs, StateEstimate& next);
  void keep_likeliest(const double* readings, const DelayLine& inputs);

  const NormalForm* form_;
  KalmanStep step_;
  std::vector<double> gates_;      // the distance that surprises, by the number of readings
  std::vector<Account> accounts_;  // the likeliest first
  std::vector<Account> next_accounts_;
  Index count_ = 0;
  Index restless_rows_ = 0;  // with readings, since it was last calm
  // Per account, the row's comparison and the plain filter's next estimate.
  std::vector<Comparison> comparisons_;
  std::vector<StateEstimate> believed_;
  std::vector<Branch> branches_;
  Index likeliest_parent_ = 0;
  Comparison spare_;
  Vector kept_readings_;
};

}  // namespace robsid
