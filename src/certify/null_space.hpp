#pragma once

// The functions of robsid/null_space.hpp, for callers that already hold the rows and a job.

#include "certify/job.hpp"
#include "certify/residuals.hpp"
#include "certify/witness.hpp"

namespace robsid {

/// Throws InputError unless `attacked` has an entry per row of z.
SplitRows split_rows(const Tall& z, const Mask& attacked, Context& context);

NullSpaceConstant bracket_constant(const SplitRows& split, Job& job);
PaperBounds lemma_bounds(const Tall& z, const SplitRows& split, Job& job);
NoiseErrorBound theorem2_bound(const Tall& z, const SplitRows& split, double constant,
                               double noise_sum, double gap, Context& context);
Survival prove_survival(const Tall& z, Job& job);
KktConstant bound_kkt(const Tall& z, const Residuals& residuals, Loss loss, Job& job);

}  // namespace robsid
