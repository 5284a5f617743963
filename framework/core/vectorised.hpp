// Hot loops are compiled twice on x86-64, and the CPU picks, so that one binary suits every
// machine.
#pragma once

namespace opconform {

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] auto with_wide_vectors(Work work) {
  return work();
}
#endif

/// Runs `work` in the widest vectors at hand; both forms give the same bits. Capture by value, or
/// the compiler must assume that each store changes what was captured.
template <class Work>
auto vectorised(Work work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    return with_wide_vectors(work);
#endif
  return work();
}

}  // namespace opconform
