#include "robsid/reproduce.hpp"

#include "certify/trials.hpp"

namespace robsid {
namespace {

constexpr Index kPaperStates = 10;

Matrix error_curve(const std::vector<Index>& steps, Method method, double noise,
                   const ReproduceOptions& options, Context& context) {
  // A seed's longer logs begin with its shorter ones, so a curve follows one experiment in time.
  const auto error = [&](Index trial, Index length) {
    const std::uint64_t seed = options.seed + trial;
    return trial_error(paper_system(kPaperStates, 0, seed),
                       {.steps = steps[length], .noise = noise, .seed = seed}, method);
  };
  const Matrix errors = run_trials(options.seeds, std::ssize(steps), error, context);
  Matrix curve(errors.cols(), 3);
  for (Index length = 0; length < errors.cols(); ++length) {
    const Vector column = errors.col(length);
    curve.row(length) << percentile(column, 0.1), percentile(column, 0.5), percentile(column, 0.9);
  }
  return curve;
}

Matrix recovery_map(const std::vector<double>& shares, const std::vector<Index>& steps,
                    const ReproduceOptions& options, Context& context) {
  const Index lengths = std::ssize(steps);
  const auto exact = [&](Index trial, Index cell) {
    const std::uint64_t seed = options.seed + trial;
    const Model truth = paper_system(kPaperStates, 0, seed);
    const double error = trial_error(
        truth, {.steps = steps[cell % lengths], .share = shares[cell / lengths], .seed = seed},
        Method::kSumOfNorms);
    return error <= kExactRecovery * gain_norm(truth) ? 1.0 : 0.0;
  };
  const Matrix rates =
      run_trials(options.seeds, std::ssize(shares) * lengths, exact, context).colwise().mean();
  return rates.reshaped<Eigen::RowMajor>(std::ssize(shares), lengths);
}

}  // namespace

Reproduction reproduce(const ReproduceOptions& options) {
  Context context(options.threads, options.progress);
  Reproduction result{.seeds = options.seeds,
                      .map_shares = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9},
                      .map_steps = {20, 30, 50, 70, 100, 150, 200, 300, 500}};
  for (Index steps = 15; steps <= 200; steps += 5) result.steps.push_back(steps);
  const auto curves = [&](double noise) {
    return ErrorCurves{error_curve(result.steps, Method::kSumOfNorms, noise, options, context),
                       error_curve(result.steps, Method::kLeastSquares, noise, options, context)};
  };
  result.noiseless = curves(0);
  result.noisy = curves(1);
  result.recovery_rate = recovery_map(result.map_shares, result.map_steps, options, context);
  return result;
}

}  // namespace robsid
