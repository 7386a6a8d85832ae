#pragma once

#include <vector>

#include "robsid/types.hpp"

namespace robsid {

/// Delays each input of a stream by its dead time. Before the first row the inputs were as in it.
/// A missing input keeps its last value, with a doubt that grows as in a random walk.
class DelayLine {
 public:
  explicit DelayLine(std::vector<Index> delay);

  void reset();
  /// Starts again, after a long time at these `inputs`.
  void hold(const Vector& inputs);
  /// Takes a row's inputs. Returns false until each has had a value.
  bool push(const double* inputs);

  /// The rows that it has taken since then.
  [[nodiscard]] Index count() const { return count_; }
  /// The delayed inputs, and then a 1 for the offsets.
  [[nodiscard]] const Vector& drive() const { return drive_; }
  [[nodiscard]] bool in_doubt() const { return in_doubt_; }
  /// The standard deviation of a delayed input's error.
  [[nodiscard]] double doubt(Index input) const;

 private:
  [[nodiscard]] Index slot(Index input) const;

  std::vector<Index> delay_;
  Matrix values_;     // a ring of rows
  Matrix variances_;  // of their errors
  Vector last_;
  Vector last_variance_;
  Vector moves_;  // the recent mean of each input's squared move
  Vector drive_;
  Index count_ = 0;
  bool in_doubt_ = false;
};

}  // namespace robsid
