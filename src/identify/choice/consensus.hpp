#pragma once

// Where no linear model is right, several predict about equally well, and their weighted mean beats
// each of them on new rows. The result is the simplest model that behaves like that mean.

#include <span>

#include "core/context.hpp"
#include "identify/choice/contender.hpp"

namespace robsid::choice {

class Consensus {
 public:
  /// The contenders were judged by their free runs. The arguments must outlive it.
  Consensus(std::span<const Contender> contenders, const Criterion& criterion,
            const subspace::PrincipalOutputs& outputs, double overdispersion);

  /// Whether a free run with these errors on the log is as good as the mean, give or take a
  /// `slack` of the noise's variance.
  [[nodiscard]] bool accepts(const Matrix& errors, double slack) const;

  /// The free-running model of the lowest order that it accepts, on the principal outputs, or else
  /// the nearest. It does without a direct term if it can and `may_drop_direct`.
  [[nodiscard]] subspace::ModalForm simplest(bool may_drop_direct, Context& context) const;

 private:
  [[nodiscard]] double distance(const Matrix& errors) const;
  [[nodiscard]] Matrix errors_of(const subspace::ModalForm& form) const;
  /// The model of this order and wiring that is nearest to the mean.
  [[nodiscard]] subspace::ModalForm imitated(subspace::ModalForm start) const;
  /// The contenders to start from, by their order and then the best first.
  [[nodiscard]] std::vector<const Contender*> hopefuls() const;
  [[nodiscard]] subspace::ModalForm lowest_order(Context& context) const;

  std::span<const Contender> contenders_;
  const Criterion& criterion_;
  const subspace::PrincipalOutputs& outputs_;
  subspace::Records probe_;  // the log's inputs and more like them, with the mean's response
  double overdispersion_;
  Vector variance_;         // of the mean's errors on the log
  double uncertainty_ = 0;  // the distance that the mean itself may be from the truth
  double tolerance_ = 0;
};

}  // namespace robsid::choice
