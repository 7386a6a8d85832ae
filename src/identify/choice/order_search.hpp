#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/context.hpp"
#include "identify/choice/contender.hpp"

namespace robsid::choice {

/// Fits and scores rising orders of each family, until they stop getting better. `beside` is one
/// more task for the threads, on whose number the result does not depend.
std::vector<Contender> search_orders(std::span<const Family> families,
                                     const std::function<void()>& beside, Context& context);

}  // namespace robsid::choice
