#include "identify/choice/contest.hpp"

#include <algorithm>

#include "identify/choice/feedback.hpp"
#include "identify/choice/order_search.hpp"
#include "identify/structure.hpp"
#include "identify/subspace/dead_time.hpp"
#include "identify/tuning.hpp"
#include "simulate/random.hpp"

namespace robsid::choice {
namespace {

using subspace::Records;

subspace::ArxForm long_form(const Records& records, const FitOptions& options) {
  const Index signals = records.outputs.rows() + records.inputs.rows();
  const auto rows = static_cast<Index>(records.seen.colwise().mean().sum());
  const Index affordable = std::min(tuning::kMostBasisLines, rows / tuning::kRowsPerBasisLine);
  const Index count = std::max(std::clamp<Index>(affordable / signals, 2, tuning::kMostBasisPoles),
                               options.order.value_or(0) / records.outputs.rows() + 1);
  const std::vector<double> poles = subspace::basis_poles(count, records.rows());
  return {poles, poles, std::vector<Index>(records.inputs.rows()), options.offset};
}

/// A staircase is best foretold by its last step, which says nothing of the plant. With as much
/// independent noise as the rounding has, a predictor must average its readings as it should.
void dither(Records& records) {
  Random random(0, RandomStream::kNoise);
  for (Index output = 0; output < records.outputs.rows(); ++output) {
    auto values = records.outputs.row(output);
    const double quantum = std::sqrt(6 * std::max(records.floor[output] - tuning::kExact, 0.0));
    // The noise turns over with the signal, so that a unit's sign does not matter.
    const double step = std::copysign(quantum, values.sum());
    for (double& value : values) value += step * (random.uniform() - 0.5);
  }
}

/// For its dead time, a run answers inputs from before the log. Those are taken to have had their
/// first values, which is no good for an input that keeps moving.
void hide_guessed_rows(Records& records, const std::vector<Index>& delays) {
  for (Index input = 0; input < std::ssize(delays); ++input) {
    const Index count = records.rows() - delays[input];
    if (count <= 0) continue;
    const auto values = records.inputs.row(input).array();
    const Index moved =
        ((values.tail(count) - values.head(count)).square() > tuning::kHarmlessDoubt).count();
    if (4 * moved < count) continue;
    for (const Range& run : records.runs) {
      records.seen.middleCols(run.begin, std::min(delays[input], run.size() / 2)).setZero();
    }
  }
}

/// The delays and the direct term, as the options or else the log say. `arx` gets those delays.
subspace::Wiring find_wiring(subspace::Arx& arx, const FitOptions& options, bool open_loop) {
  for (Index input = 0; input < arx.inputs() && !options.delay.empty(); ++input) {
    arx.set_delay(input, options.delay[options.delay.size() == 1 ? 0 : input]);
  }
  const Choice direct = direct_choice(options);
  const bool may_be_direct = direct == Choice::kYes || (direct == Choice::kAuto && open_loop);
  const std::vector<Index> at_once =
      may_be_direct ? inputs_acting_at_once(arx) : std::vector<Index>();
  for (Index input = 0; input < arx.inputs() && chooses_delay(options); ++input) {
    if (!std::ranges::binary_search(at_once, input)) arx.set_delay(input, scan_delay(arx, input));
  }
  return {arx.form().delay, options.offset,
          !at_once.empty() || (direct == Choice::kYes && arx.inputs() > 0)};
}

/// From `arx` or from as many plain lags, whichever predicts better. Slow filters only add noise to
/// the states of a fast plant.
subspace::SubspaceStart subspace_start(const subspace::Arx& arx, bool direct, Index most_states) {
  const subspace::Arx plain(arx.records(), arx.form().plain());
  const auto loss = [&](const subspace::Arx& own) {
    return own.predictor(direct).variance.array().log().sum();
  };
  return {loss(plain) < loss(arx) ? plain : arx, direct, most_states};
}

/// The lag models that are worth a try, the simplest first.
std::vector<Structure> lag_structures(const FitOptions& options, const subspace::Wiring& wiring) {
  std::vector<Structure> structures;
  if (wants_state_space(options)) return structures;
  for (const Index lags : tuning::kLags) {
    if (!options.choose_lags && lags > tuning::kMostDefaultLags) break;
    const Index own = options.choose_lags || is_open(options) ? lags : options.lags.value_or(1);
    const Structure next{own, options.input_lags.value_or(own), wiring.delay, wiring.offset,
                         wiring.direct};
    if (structures.empty() || structures.back() != next) structures.push_back(next);
  }
  return structures;
}

}  // namespace

Contest::Contest(const Records& records, const FitOptions& options, Context& context)
    : records_(records), outputs_(records_) {
  subspace::Arx arx(outputs_.records(), long_form(outputs_.records(), options));
  feedback_ = inputs_under_feedback(arx);
  if (!feedback_.empty()) dither(records_);
  // A free run tells nothing without inputs that move, and under feedback it favours the inverse of
  // the controller.
  hold(arx, feedback_.empty() && !records.inputs.isZero(0), options, context);
  if (feedback_.empty() || !is_unstable_by_a_few()) return;
  hold(arx, true, options, context);
  if (!criterion_->runs_well(ranking_[0].fitted.array().log().mean()))
    hold(arx, false, options, context);
}

bool Contest::is_unstable_by_a_few() const {
  if (ranking_.empty() || !ranking_[0].unstable) return false;
  const auto stable = std::ranges::count_if(ranking_, [&](const Score& score) {
    return std::ranges::none_of(ranking_, [&](const Score& twin) {
      return twin.unstable && twin.structure == score.structure;
    });
  });
  return stable >= std::ranges::count(ranking_, true, &Score::unstable);
}

void Contest::hold(subspace::Arx& arx, bool free_run, const FitOptions& options, Context& context) {
  for (Index input = 0; input < arx.inputs(); ++input) arx.set_delay(input, 0);
  const subspace::Wiring wiring = find_wiring(arx, options, free_run);
  basis_ = arx.form();
  hide_guessed_rows(records_, wiring.delay);
  std::optional<subspace::SubspaceStart> start;
  if (wants_state_space(options) || (is_open(options) && stated(options.constraints).empty())) {
    start = subspace_start(arx, wiring.direct, options.order.value_or(tuning::kOrders.back()));
  }
  consensus_.reset();
  leader_ = nullptr;
  criterion_.emplace(records_, free_run);
  rank(compare(wiring, start, options, context), stable_choice(options) != Choice::kNo);
}

std::vector<Score> Contest::compare(const subspace::Wiring& wiring,
                                    const std::optional<subspace::SubspaceStart>& start,
                                    const FitOptions& options, Context& context) {
  const Choice stable = stable_choice(options);
  std::vector<Family> families;
  // Free runs are fitted only where they are judged, and those fits then lead the search.
  for (const bool one_step : {false, true}) {
    if (!start || (!one_step && !criterion_->free_run())) continue;
    // A fit of single steps would take a controller that has gone unseen for a direct term.
    const bool direct = wiring.direct && (!one_step || direct_choice(options) == Choice::kYes);
    const bool leads = families.empty();
    families.push_back({.criterion = *criterion_,
                        .outputs = outputs_,
                        .start = *start,
                        .wiring = {wiring.delay, wiring.offset, direct, one_step},
                        .order = options.order,
                        .leads = leads,
                        .moves_delays = leads && chooses_delay(options),
                        .may_be_unstable = stable != Choice::kYes,
                        .may_be_stabilised = stable != Choice::kNo});
  }
  std::vector<Score> of_lags;
  const auto score_lags = [&] {
    of_lags = search_lags(lag_structures(options, wiring), *criterion_, context);
  };
  contenders_ = search_orders(families, score_lags, context);
  return of_lags;
}

void Contest::drop_strays() {
  const double best = std::ranges::min(ranking_, {}, &Score::free_run).free_run;
  if (!criterion_->runs_well(best)) return;
  const auto strays = [&](const Score& score) {
    return score.free_run > best + std::log(tuning::kStrayFreeRun);
  };
  std::erase_if(ranking_, strays);
  std::erase_if(contenders_, [&](const Contender& own) { return strays(own.score); });
}

void Contest::drop_unproven_instability() {
  const auto on_all_rows = [&](const Score& score) {
    return score.fitted.array().log().mean() + criterion_->charge(score, overdispersion_);
  };
  double best_stable = HUGE_VAL;
  for (const Score& score : ranking_) {
    if (!score.unstable) best_stable = std::min(best_stable, on_all_rows(score));
  }
  if (!ranking_[0].unstable || on_all_rows(ranking_[0]) < best_stable) return;
  std::erase_if(ranking_, [](const Score& score) { return score.unstable; });
  std::erase_if(contenders_, [](const Contender& own) { return own.score.unstable; });
}

void Contest::rank(std::vector<Score> of_lags, bool may_drop_unstable) {
  ranking_ = std::move(of_lags);
  for (const Contender& contender : contenders_) ranking_.push_back(contender.score);
  if (ranking_.empty()) return;
  if (!criterion_->free_run() && !feedback_.empty()) drop_strays();
  // A regression's doubt is about that of the state-space model that is most like it.
  for (Score& score : ranking_) {
    if (score.structure.order > 0 || contenders_.empty()) continue;
    score.uncertainty = std::ranges::min(contenders_, {}, [&](const Contender& own) {
                          return std::abs(own.score.parameters - score.parameters);
                        }).score.uncertainty;
  }
  const auto by_value = [&](const Score& score) { return value(score); };
  overdispersion_ = std::ranges::min(ranking_, {}, by_value).overdispersion;
  std::ranges::stable_sort(ranking_, {}, by_value);
  if (may_drop_unstable) drop_unproven_instability();
  if (contenders_.empty()) return;
  leader_ = &*std::ranges::min_element(
      contenders_, {}, [&](const Contender& contender) { return value(contender.score); });
  if (criterion_->free_run() && !leader_->score.unstable) {
    consensus_.emplace(contenders_, *criterion_, outputs_, overdispersion_);
  }
}

const Contender& Contest::efficient_leader() const {
  const Contender* best = leader_;
  for (const Contender& rival : contenders_) {
    if (!consensus_ || rival.score.unstable || rival.free.order() != best->free.order()) continue;
    if (rival.merit(*criterion_, overdispersion_) < best->merit(*criterion_, overdispersion_)) {
      best = &rival;
    }
  }
  return *best;
}

}  // namespace robsid::choice
