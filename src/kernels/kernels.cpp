#include "kernels/kernels.hpp"

namespace robsid {

const Kernels& kernels() {
#ifdef ROBSID_HAS_AVX2
  static const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (has_avx2) return avx2::kKernels;
#endif
  return baseline::kKernels;
}

}  // namespace robsid
