#pragma once

// The constants by which a structure is chosen and a state-space model is fitted. They were set on
// simulated plants and on public logs; docs/benchmarks.md says which. Signals are in units of their
// spread, and a loss is -2 log likelihood.

#include <array>

#include "robsid/types.hpp"

namespace robsid::tuning {

// The readings

/// The variance below which an error counts as none.
inline constexpr double kExact = 1e-14;
/// A reading so far from the median is a placeholder, if it comes and goes by a jump.
inline constexpr double kFarReading = 20;
/// An input that is lost for more rows than this ends a run.
inline constexpr Index kLongestHeldInput = 4;
/// About how many values of a long log its structure is chosen on; half as many if the order is
/// given.
inline constexpr Index kSampleValues = 65'536;

// Whether one lag is adequate

/// The chance of a needless search is this over the number of readings, within the next two.
inline constexpr double kDoubtedReadings = 5;
inline constexpr double kLeastDoubt = 1e-3;
inline constexpr double kMostDoubt = 0.2;
/// A longer log would show flaws too small to matter, so it counts as one of so many rows.
inline constexpr double kAdequacyRows = 4'000;
/// The multiplications that the search for a late effect of an input may take.
inline constexpr Index kCorrelationWork = 8'000'000;
/// Flags are in doubt if the inputs leave less than this share of the residuals' variance.
inline constexpr double kUnexplainedFlags = 0.35;
/// One lag stays if its free run is within so many times the consensus's own uncertainty.
inline constexpr double kOneLagDistance = 3;
/// Where faults were taken out, it may be further off by this share of the noise's variance.
inline constexpr double kMendedSlack = 0.1;
/// Without inputs, it stays unless another model leaves less than this share of its variance.
inline constexpr double kUndrivenGain = 0.65;

// Faults in the sample

inline constexpr Index kScreeningLags = 4;
/// Fitting and explaining take turns so often, or until fewer than one row in kSettledRows changes.
inline constexpr int kScreeningRounds = 8;
inline constexpr Index kSettledRows = 200;
/// The degrees of freedom of the Student's t that weighs that fit's rows.
inline constexpr double kStartFreedom = 4;
/// The noise at a row is at least kLocalShare of the variance of the kNoiseRows around it.
inline constexpr Index kNoiseRows = 40;
inline constexpr double kLocalShare = 0.7;
/// A surprise is an error of so many standard deviations.
inline constexpr double kSurprise = 5;
/// The loss by which a push must beat a bad reading, which does less harm as a mistake.
inline constexpr double kPushPrice = 2;
/// Surprises are the plant's own if this share of the variance of their times can be foretold.
inline constexpr double kForetoldShare = 0.05;
/// Pushes on a smaller share of the rows are left to the robust loss.
inline constexpr double kLeastPushes = 0.015;
/// An output with a smaller share of readings is held between them, and not predicted.
inline constexpr double kLeastSeenToFill = 0.75;
/// So many steps in a row that one lag flags are a lasting fault, if the inputs leave the first
/// times as much there as elsewhere, and a fit of all rows the second times as much as one without.
inline constexpr Index kLastingRows = 10;
inline constexpr double kLastingGrowth = 10;
inline constexpr double kLastingLoss = 5;
/// They are the plant's own if they follow this share of an input's squared moves.
inline constexpr double kOnlyMoves = 0.9;
/// With faults on more of its rows, a long log is not used beyond its sample.
inline constexpr double kFaultsLeftToLoss = 0.01;

// The long regression

/// The share by which the diagonal of a Gram matrix is raised.
inline constexpr double kRidge = 1e-10;
/// It has at most so many filters per signal and in all, and so many rows for each.
inline constexpr Index kMostBasisPoles = 20;
inline constexpr Index kMostBasisLines = 120;
inline constexpr Index kRowsPerBasisLine = 8;
/// The time constant of its slowest filter, as a share of the rows.
inline constexpr double kSlowestBasis = 0.07;
/// The states are chosen to tell about so many future values, from at most so many rows.
inline constexpr Index kFutureValues = 60;
inline constexpr Index kLongestHorizon = 30;
/// How much that future may grow before it is scaled back.
inline constexpr double kMostGrowth = 30;
/// More outputs than this are reduced to their principal components.
inline constexpr Index kMostOutputs = 8;

// Feedback, the direct term and dead time

/// The loss per coefficient by which the outputs' past must foretell an input. Noise on a smooth
/// input gives up to about 10 without any feedback.
inline constexpr double kFeedbackPrice = 11;
/// The outputs' past also makes up a little for the inputs' being cut off. A long log would take
/// that for feedback, so it counts as one of so many rows.
inline constexpr double kFeedbackRows = 2'000;
/// An input's move is large at so many times its median size.
inline constexpr double kLargeMove = 6;
/// In a loop, an output's noise explains this share of the input's other moves, and goes with them
/// so many times as steeply as with all.
inline constexpr double kLoopShare = 0.4;
inline constexpr double kLoopSteepness = 10;
/// The loss that a direct term must save, for each output and once more.
inline constexpr double kDirectPrice = 6;
/// The loss per coefficient that shows an input's effect, or the need for a Kalman gain.
inline constexpr double kEffectPrice = 6;
inline constexpr Index kLongestDelay = 500;
/// A delay is free if it adds less loss than the first, and ends the scan if more than the second.
inline constexpr double kFreeDelay = 2;
inline constexpr double kCostlyDelay = 12;
/// An effect that saves less loss per row than the first must also lose the second share of that.
inline constexpr double kFaintEffect = 0.5;
inline constexpr double kLostEffect = 0.7;
/// Delays are searched further up to this order. Higher ones can make up for a few steps.
inline constexpr Index kMostDelayedOrder = 2;

// Refinement

/// The degrees of freedom of Student's t: near least squares, but deaf to a few wild errors.
inline constexpr double kFreedom = 10;
/// A stable mode falls by at least this share over the whole sample.
inline constexpr double kSlowestDecay = 1e-3;
/// It ends when a step promises less loss than the first times the overdispersion, or than the
/// second per reading.
inline constexpr double kSettledLoss = 0.3;
inline constexpr double kSettledShare = 1e-3;
/// The second gives at most this much per output, so that a long log loses no precision by it.
inline constexpr double kMostSettled = 4;
/// On a whole long log, it ends at this loss per parameter. A failed step is dear there, so the
/// first is damped by more.
inline constexpr double kSettledOnLog = 0.5;
inline constexpr double kDampingOnLog = 0.1;
/// The most passes: for each start, for the better one, for each other delay, without the held-out
/// rows, towards the consensus, over a whole long log, and for a Kalman gain.
inline constexpr int kOpeningPasses = 3;
inline constexpr int kRefiningPasses = 10;
inline constexpr int kPassesPerDelay = 3;
inline constexpr int kHeldOutPasses = 8;
inline constexpr int kImitatingPasses = 6;
inline constexpr int kPassesOnLog = 3;
inline constexpr int kGainRounds = 5;
/// Past this overdispersion of a free run's errors, a Kalman gain also starts from a quick
/// filter's.
inline constexpr double kSmoothMisses = 10;
/// A long log's Hessian comes from about so many rows, and at least one block in kMostStride.
inline constexpr Index kHessianRows = 16'000;
inline constexpr Index kMostStride = 6;

// The candidates

inline constexpr std::array<Index, 10> kOrders{1, 2, 3, 4, 6, 8, 12, 16, 24, 32};
inline constexpr std::array<Index, 11> kLags{1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20};
/// The most lags beside state-space models, which do the work of more.
inline constexpr Index kMostDefaultLags = 3;
inline constexpr Index kMostChosenRegressors = 500;
inline constexpr double kReadingsPerParameter = 6;
/// An order is not tried if a pass would take more multiplications, unless it is a low one.
inline constexpr double kMostPassWork = 1.5e8;
/// Up to this order, a model also starts from the one below it.
inline constexpr Index kMostGrownOrder = 4;
/// The search of the orders ends after so many failures in a row, and so does that of the lags,
/// whose gain a dead time can hide for long.
inline constexpr int kPatience = 3;
inline constexpr int kLagPatience = 5;
/// That of the orders also ends at twice the best one if that is good, but not below this.
inline constexpr Index kLeastTopOrder = 4;

// The criterion, whose unit is a log variance

inline constexpr double kHeldOutShare = 0.3;
/// The stretches whose means show the overdispersion.
inline constexpr Index kBatches = 20;
/// A parameter costs this and the overdispersion, over the number of readings.
inline constexpr double kParameterPrice = 4;
/// On inputs unlike the log's, no model is trusted to within less than this variance.
inline constexpr double kHarmlessDoubt = 0.01;
/// One step ahead, a state per output costs this much if rounding is all the error.
inline constexpr double kRoundingPrice = 0.1;
/// An unstable model pays for so many more parameters, and this margin.
inline constexpr Index kInstabilityPrice = 4;
inline constexpr double kInstabilityMargin = 0.05;
/// The margin without feedback, where an unstable plant runs away and no stable model comes near.
inline constexpr double kRunawayMargin = 1;
/// A lag model whose instability is within so many standard errors is made stable.
inline constexpr double kDoubtfulErrors = 3.5;
inline constexpr int kStabilisingRounds = 40;
/// Under feedback, if some free run leaves less than the first of the variance, those that leave
/// the second times as much are out.
inline constexpr double kGoodFreeRun = 0.25;
inline constexpr double kStrayFreeRun = 2;
/// Below this percentage on the held-out rows, a fit is poor.
inline constexpr double kPoorFit = 30;

// The consensus

/// A model's weight falls by e per temperature. That is the first per unit of overdispersion past
/// 1, over the rows, and at most the second.
inline constexpr double kTemperature = 60;
inline constexpr double kMostTemperature = 0.3;
inline constexpr double kLeastWeight = 0.03;
/// A model is as good as the mean within the first times the mean's own uncertainty, and at most
/// the second of the noise's variance.
inline constexpr double kDistance = 2;
inline constexpr double kMostDistance = 0.07;
/// In units of that tolerance: the misfit past which an order is not tried, and when imitating
/// ends.
inline constexpr double kHopeless = 3;
inline constexpr double kImitatingTolerance = 0.05;

// Drift

/// A mode outlasts the runs if its rate times the longest one's rows is less than this.
inline constexpr double kDriftDecay = 2;
/// The loss per coefficient and unit of overdispersion that shows that an input drives it. Two
/// signals that wander agree by chance far more often than two that do not.
inline constexpr double kDriftPrice = 20;

}  // namespace robsid::tuning
