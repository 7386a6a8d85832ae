// A constraints file that is accepted must be safe to fit with.
#include <cstdlib>

#include "json_fuzzing.hpp"

void robsid::read_and_use(std::string_view text) {
  static const Dataset kLog =
      simulate(paper_system(2, 1), {.steps = 30, .share = 0.1, .noise = 0.01}).dataset;
  const Beliefs beliefs = beliefs_from_json(text);
  for (const Method method :
       {Method::kAuto, Method::kSumOfNorms, Method::kL1, Method::kLeastSquares}) {
    FitOptions options{.method = method, .threads = 1};
    options.constraints = resolve(beliefs, kLog, options);
    unless_refused([&] {
      const Fit result = fit(kLog, options);
      if (converged(result.status) && !result.model.A.allFinite()) std::abort();
      summary(result, 1);
    });
  }
}
