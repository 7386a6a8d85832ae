#include <cmath>

#include "core/linalg.hpp"
#include "solve/problem.hpp"
#include "solve/solve.hpp"
#include "solve/trimmed_moments.hpp"

namespace robsid {

Regression least_squares(const Source& source, Context& context) {
  constexpr int kMostRefinements = 3;
  constexpr double kEpsilon = 2.3e-16;
  const Problem problem(source, condition(source, standard_frame(source, false, context), context),
                        context);
  Regression result{.redundant = problem.conditioning().redundant};
  Matrix coef = problem.conditioning().least_squares;
  // Each solve of the normal equations leaves this share of the error before it.
  const double contraction = kEpsilon * problem.conditioning().inflation;
  const double accuracy = kEpsilon * std::sqrt(problem.conditioning().inflation);
  for (double error = contraction;
       result.iterations < kMostRefinements && (result.iterations == 0 || error > accuracy);
       error *= contraction) {
    const TrimmedMoments moments = measure_trimmed(problem.view(), coef, INFINITY, context);
    const Matrix step = problem.least_squares_step(moments.cross);
    coef += step;
    ++result.iterations;
    result.objective = 0;
    for (Index j = 0; j < coef.rows(); ++j) {
      const double squares = moments.target_squares[j] - step.row(j).dot(moments.cross.row(j));
      result.objective +=
          std::max(squares, 0.0) / problem.target_scale(j) / problem.target_scale(j);
    }
  }
  result.coef = problem.original(coef);
  result.lower_bound = result.objective;
  return result;
}

}  // namespace robsid
