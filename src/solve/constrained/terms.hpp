#pragma once

#include <memory>
#include <vector>

#include "solve/constrained/equalities.hpp"
#include "solve/constrained/restrictions.hpp"
#include "solve/interior/cones.hpp"

namespace robsid {

/// The restrictions with every bound multiplied by `scale`.
Restrictions scaled(Restrictions restrictions, double scale);

/// The restrictions that leave no more room than `slack`, as equalities.
std::vector<Equality> tight_restrictions(const Restrictions& restrictions, const Shape& shape,
                                         double slack);

/// The cones of the objective.
std::vector<std::unique_ptr<Cones>> loss_cones(Loss loss, const Shape& shape);

/// Adds the cones of the other restrictions. Each is widened by `slack`, so that restrictions that
/// only one model meets still have an interior.
void add_restriction_cones(std::vector<std::unique_ptr<Cones>>& cones,
                           const Restrictions& restrictions, const Shape& shape, double slack);

}  // namespace robsid
