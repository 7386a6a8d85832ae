#include <utility>

#include "solve/interior/interior_point.hpp"
#include "solve/stages.hpp"

namespace robsid {

void run_interior_point(Search& search, double doubt) {
  const auto [steps, p, n] = search.shape();
  const Range all{0, steps};
  const StepTable table = search.problem().view().select({&all, 1}, search.context());
  std::vector<std::unique_ptr<Cones>> cones;
  cones.push_back(norm_cones(steps, n));
  InteriorPoint method(table, std::move(cones), std::nullopt, {search.coef(), 4 * doubt, doubt},
                       search.context());
  search.offer_point(method.coef(), method.measures().objective);
  while (search.next_iteration() && method.advance(search.allowed_gap() / 16)) {
    const InteriorPoint::Measures& found = method.measures();
    search.offer_point(method.coef(), found.objective);
    const DualMeasures dual{found.dual_objective, 1, search.problem().projected_norm(found.pull),
                            found.squares};
    if (found.products > 1024 * search.allowed_gap()) continue;
    search.offer_bound(dual.bound(), [&] {
      return [values = method.dual()](const View&, Context&) { return values; };
    });
  }
}

}  // namespace robsid
