// Compiled once per instruction set, with ROBSID_ISA naming it.

#include "kernels/simd/cross.hpp"
#include "kernels/simd/products.hpp"
#include "kernels/simd/recursions.hpp"
#include "kernels/simd/small_product.hpp"
#include "kernels/simd/stepwise.hpp"

#define ROBSID_QUOTE(name) #name
#define ROBSID_NAME(name) ROBSID_QUOTE(name)

namespace robsid::ROBSID_ISA {

const Kernels kKernels{
    .name = ROBSID_NAME(ROBSID_ISA),
    .pack = pack,
    .multiply = multiply,
    .multiply_lower = multiply_lower,
    .residual = residual,
    .cross = cross,
    .gram = gram,
    .small_product = small_product,
    .vector_product = vector_product,
    .dots = dots,
    .scale = scale_steps<false>,
    .add_scaled = scale_steps<true>,
    .absolute_sums = absolute_sums,
    .largest = largest,
    .reweigh = reweigh,
    .trim = trim,
    .leave_out = leave_out,
    .narrow = narrow,
    .run_sections = run_sections,
    .all_pass_cascade = all_pass_cascade,
    .student = student,
};

}  // namespace robsid::ROBSID_ISA
