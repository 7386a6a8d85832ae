#include "identify/choice/choose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <exception>

#include "core/require.hpp"
#include "identify/choice/adequacy.hpp"
#include "identify/choice/contest.hpp"
#include "identify/choice/lasting_faults.hpp"
#include "identify/choice/sample.hpp"
#include "identify/choice/state_space_fit.hpp"
#include "identify/choice/surprises.hpp"
#include "identify/fit_segments.hpp"
#include "identify/stability.hpp"
#include "identify/structure.hpp"
#include "identify/subspace/prediction_error.hpp"
#include "identify/tuning.hpp"

namespace robsid::choice {
namespace {

/// What one lag has noticed about the inputs' moves holds for any model of the log.
void add_input_notices(Fit& fit, const std::vector<Notice>& of_one_lag) {
  const auto is_input = [&](const std::string& name) {
    return std::ranges::count(fit.dataset.inputs, name) > 0;
  };
  for (const Notice& notice : of_one_lag) {
    if (notice.kind != "feedback" && notice.kind != "barely-excited") continue;
    if (std::ranges::all_of(notice.columns, is_input)) fit.notices.push_back(notice);
  }
}

class Chooser {
 public:
  Chooser(SegmentedLog& log, const FitOptions& options, const LagFitter& fit_lags)
      : log_(log),
        options_(options),
        fit_lags_(fit_lags),
        sample_(log, tuning::kSampleValues / (options.order ? 2 : 1)) {}

  Fit choose() {
    if (is_open(options_) || (options_.choose_lags && options_.method == Method::kAuto)) {
      try_one_lag();
    }
    const Adequacy adequacy =
        lags_ ? judge_adequacy(*lags_, sample_.rows(), sample_.scores()) : Adequacy::kInadequate;
    if (adequacy == Adequacy::kAdequate) {
      lags_->selection.emplace();
      return std::move(*lags_);
    }
    log_.context().report("choosing the structure", NAN);
    scaling_ = Scaling::of(sample_.rows(), options_.offset, records_);
    if (too_short_ && !Criterion(records_, true).affords(records_.inputs.rows() + 3, 1)) {
      std::rethrow_exception(too_short_);
    }
    if (lags_ && adequacy != Adequacy::kFlagsInDoubt)
      faults_ = hide_lasting_faults(records_, sample_.scores());
    faults_ += remove_faults(records_, options_.offset);
    contest_.emplace(records_, options_, log_.context());
    const Index flagged = lags_ ? lags_->findings->flagged_steps : 0;
    const std::vector<Notice> of_one_lag = lags_ ? lags_->notices : std::vector<Notice>();
    Fit fit = winner();
    if (fit.model.structure.order > 0) add_input_notices(fit, of_one_lag);
    if (fit.model.structure.order > 0) assess_segments(log_, fit, options_);
    if (adequacy == Adequacy::kFlagsInDoubt && fit.findings &&
        2 * fit.findings->flagged_steps > flagged) {
      fit = fit_lags_(checked_structure(log_.head(), options_));
    }
    describe(fit);
    return fit;
  }

 private:
  /// A slow sensor can leave one lag no step, where hidden states still have enough readings.
  void try_one_lag() {
    try {
      lags_ = fit_lags_(checked_structure(log_.head(), options_));
    } catch (const TooFewSteps&) {
      if (options_.choose_lags) throw;
      too_short_ = std::current_exception();
    }
  }

  [[nodiscard]] bool is_needlessly_unstable(const Fit& fit, const Score& score) const {
    return stable_choice(options_) != Choice::kNo && !score.unstable && is_unstable(fit.model);
  }

  /// Whether the method's own fit, which may differ from the regression that stood for it in the
  /// contest, still beats the state-space models.
  [[nodiscard]] bool still_leads(const Fit& fit, Score score) const {
    const Matrix errors = lag_model_errors(fit.model, scaling_, contest_->criterion().records(),
                                           contest_->criterion().free_run());
    const Vector fitted = subspace::error_variance(errors, records_.seen, records_.floor);
    score.held_out.array() *= fitted.array() / score.fitted.array();
    score.fitted = fitted;
    return contest_->value(score) <= contest_->value(contest_->leader()->score);
  }

  [[nodiscard]] bool one_lag_will_do() const {
    if (!lags_) return false;
    if (records_.inputs.isZero(0)) {
      // With no input there is no gain to get wrong, and a richer model would learn lasting faults
      // as dynamics. So it must predict far better.
      const auto& ranking = contest_->ranking();
      const auto own = std::ranges::find(ranking, lags_->model.structure, &Score::structure);
      return own != ranking.end() && !is_needlessly_unstable(*lags_, *own) &&
             contest_->value(ranking[0]) > contest_->value(*own) + std::log(tuning::kUndrivenGain);
    }
    const std::optional<Consensus>& consensus = contest_->consensus();
    if (!consensus || is_unstable(lags_->model)) return false;
    Matrix errors = lag_model_errors(lags_->model, scaling_, records_, true);
    if (faults_ <= tuning::kFaultsLeftToLoss) return consensus->accepts(errors, 0);
    // Taking faults out leaves traces, above all in the level, which the contenders have learnt.
    errors.colwise() -= errors.cwiseProduct(records_.seen)
                            .rowwise()
                            .sum()
                            .cwiseQuotient(records_.seen.rowwise().sum().cwiseMax(1))
                            .eval();
    return consensus->accepts(errors, tuning::kMendedSlack);
  }

  Fit winner() {
    if (one_lag_will_do()) return std::move(*lags_);
    const bool has_rival = contest_->leader() != nullptr;
    std::optional<Structure> fallback;
    for (const Score& score : contest_->ranking()) {
      if (score.structure.order > 0) break;
      if (score.unstable && stable_choice(options_) == Choice::kYes && has_rival) continue;
      if (!fallback) fallback = score.structure;
      try {
        if (!lags_ || lags_->model.structure != score.structure) lags_ = fit_lags_(score.structure);
      } catch (const TooFewSteps&) {
        lags_.reset();
        continue;
      }
      if (!is_needlessly_unstable(*lags_, score) && (!has_rival || still_leads(*lags_, score))) {
        return std::move(*lags_);
      }
      if (has_rival) break;
    }
    if (has_rival)
      return state_space_fit(log_, !sample_.is_whole() && faults_ <= tuning::kFaultsLeftToLoss,
                             scaling_, records_, *contest_, options_);
    if (fallback) return fit_lags_(*fallback);
    refuse("the log does not show {} states; give a lower order, or none",
           options_.order.value_or(1));
  }

  void describe(Fit& fit) const {
    const Criterion& criterion = contest_->criterion();
    Selection& selection = fit.selection.emplace(Selection{.free_run = criterion.free_run()});
    for (const Index input : contest_->feedback()) {
      selection.feedback.push_back(log_.head().inputs[input]);
    }
    // The final model may differ a little from the candidate that it was made from.
    const Structure& final = fit.model.structure;
    const auto& ranking = contest_->ranking();
    auto own = std::ranges::find_if(ranking, [&](const Score& score) {
      return score.structure.order == final.order && score.structure.lags == final.lags;
    });
    if (own == ranking.end()) own = ranking.begin();
    const double spread = criterion.log_spread();
    for (const Score& score : ranking) {
      const Structure& structure = &score == &*own ? final : score.structure;
      const auto same = [&](const Candidate& other) { return other.structure == structure; };
      if (std::ranges::any_of(selection.candidates, same)) continue;
      selection.candidates.push_back(
          {structure, std::exp((contest_->value(score) - spread) / 2), structure == final});
    }
    selection.held_out_fit = criterion.held_out_fit(*own);
    const double share = selection.held_out_fit.mean();
    if (share >= tuning::kPoorFit) return;
    fit.notices.insert(
        fit.notices.begin(),
        {"poor-fit",
         fmt::format("The model predicts this log poorly: it fits {:.0f}% of the held-out rows' "
                     "variation {}. An input may be missing, or the plant far from linear.",
                     std::max(share, 0.0),
                     criterion.free_run() ? "in a free run" : "one step ahead")});
  }

  SegmentedLog& log_;
  const FitOptions& options_;
  const LagFitter& fit_lags_;
  Sample sample_;
  std::optional<Fit> lags_;  // the last fit with lags, whose scores the segments still hold
  std::exception_ptr too_short_;
  Scaling scaling_;
  subspace::Records records_;
  double faults_ = 0;  // the share of the sample's rows
  std::optional<Contest> contest_;
};

}  // namespace

Fit choose_and_fit(SegmentedLog& log, const FitOptions& options, const LagFitter& fit_lags) {
  return Chooser(log, options, fit_lags).choose();
}

}  // namespace robsid::choice
