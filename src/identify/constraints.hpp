#pragma once

#include <utility>
#include <vector>

#include "core/context.hpp"
#include "kernels/source.hpp"
#include "robsid/fit.hpp"

namespace robsid {

/// Throws InputError if the constraints do not fit the log and the structure, or if the method
/// cannot honour one of them.
void require_usable(const Constraints& constraints, Method method, const Dataset& dataset,
                    const Structure& structure);

/// [A B D offset] as coefficients() lays it out, NaN where free. Empty if no entry is known.
Matrix known_coefficients(const Constraints& constraints, const Dataset& dataset,
                          const Structure& structure);

/// The lower and the upper bound of each state's disturbance; infinite where there is none.
std::pair<Vector, Vector> channel_bounds(const Constraints& constraints, Index states);

/// Runs a convex method or least squares under the options' constraints, on the steps of `source`,
/// which end at `rows`. Throws InfeasibleError if the log contradicts them.
Regression solve_constrained(const Source& source, const Dataset& dataset,
                             const Structure& structure, const std::vector<Range>& rows,
                             const FitOptions& options, Context& context);

}  // namespace robsid
