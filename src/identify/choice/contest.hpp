#pragma once

#include <optional>
#include <vector>

#include "identify/choice/consensus.hpp"
#include "identify/choice/lag_search.hpp"
#include "robsid/fit.hpp"

namespace robsid::choice {

/// The structures that the options leave open, compared on some records.
class Contest {
 public:
  Contest(const subspace::Records& records, const FitOptions& options, Context& context);
  Contest(const Contest&) = delete;
  Contest& operator=(const Contest&) = delete;

  [[nodiscard]] const Criterion& criterion() const { return *criterion_; }
  [[nodiscard]] const subspace::PrincipalOutputs& outputs() const { return outputs_; }
  [[nodiscard]] const std::vector<Index>& feedback() const { return feedback_; }
  /// Of the long regression that the subspace start came from.
  [[nodiscard]] const subspace::ArxForm& basis() const { return basis_; }
  [[nodiscard]] double value(const Score& score) const {
    return criterion_->value(score, overdispersion_);
  }
  /// Of all that were compared, the best first.
  [[nodiscard]] const std::vector<Score>& ranking() const { return ranking_; }
  /// The state-space model with the best score, if there is any.
  [[nodiscard]] const Contender* leader() const { return leader_; }
  /// Of the contenders with the leader's order, the one with the best merit.
  [[nodiscard]] const Contender& efficient_leader() const;
  /// Set where stable state-space models lead by their free runs.
  [[nodiscard]] const std::optional<Consensus>& consensus() const { return consensus_; }

 private:
  /// Compares and ranks the candidates, in place of any before.
  void hold(subspace::Arx& arx, bool free_run, const FitOptions& options, Context& context);
  /// An unstable plant shows in most fits. If only the best few are unstable, a stable model whose
  /// free run is good refutes them.
  [[nodiscard]] bool is_unstable_by_a_few() const;
  /// Fills in the contenders, and returns the scores of the lag models.
  std::vector<Score> compare(const subspace::Wiring& wiring,
                             const std::optional<subspace::SubspaceStart>& start,
                             const FitOptions& options, Context& context);
  /// Where the inputs explain most of the outputs, a model whose free run is far worse than
  /// another's has fitted the noise with poles that are not the plant's.
  void drop_strays();
  /// A few held-out rows can favour an unstable model by luck, so all rows must favour it too.
  void drop_unproven_instability();
  void rank(std::vector<Score> of_lags, bool may_drop_unstable);

  subspace::Records records_;
  subspace::PrincipalOutputs outputs_;
  std::vector<Index> feedback_;
  subspace::ArxForm basis_;
  std::optional<Criterion> criterion_;
  std::vector<Contender> contenders_;
  std::vector<Score> ranking_;
  const Contender* leader_ = nullptr;
  double overdispersion_ = 1;
  std::optional<Consensus> consensus_;
};

}  // namespace robsid::choice
