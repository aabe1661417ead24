// Choosing vector code at run time.
#pragma once

#include <string_view>
#include <type_traits>

namespace foxhound {

// kVbmi2 is the fuller AVX-512 of Ice Lake, Zen 4 and later CPUs.
enum class Isa { kPortable, kAvx2, kAvx512, kVbmi2 };

std::string_view isa_name(Isa isa);
bool cpu_supports(Isa isa);

// The best set that this CPU has, or the one named by the environment variable FOXHOUND_ISA.
// Throws InputError if that one is unknown or unsupported.
Isa selected_isa();

template <Isa kIsa>
using IsaTag = std::integral_constant<Isa, kIsa>;

#ifdef __x86_64__
#define FH_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define FH_TARGET_AVX512 __attribute__((target("avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512vl")))
#define FH_TARGET_VBMI2                                              \
  __attribute__((                                                    \
      target("avx2,bmi,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vl," \
             "avx512cd,avx512dq,avx512vbmi,avx512vbmi2,avx512vnni")))
#else
#define FH_TARGET_VBMI2
#define FH_TARGET_AVX2
#define FH_TARGET_AVX512
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define FH_FLATTEN
#elif defined(__clang__) || defined(__CUDACC__)
#define FH_FLATTEN __attribute__((flatten))
#else
// Partial redundancy elimination turns selects into branches, which keeps loops from vectorising.
#define FH_FLATTEN __attribute__((flatten, optimize("no-tree-pre")))
#endif

// CompiledFor<isa>::call(body) inlines `body` and all that it calls into one function built for
// that set. Whatever stays out of line is baseline code, so the linker can never hand an old CPU
// the vector copy of a shared inline function.
template <Isa kIsa>
struct CompiledFor {
  template <class Body>
  FH_FLATTEN static auto call(Body body) {
    return body();
  }
};

template <>
struct CompiledFor<Isa::kAvx2> {
  template <class Body>
  FH_TARGET_AVX2 FH_FLATTEN static auto call(Body body) {
    return body();
  }
};

template <>
struct CompiledFor<Isa::kAvx512> {
  template <class Body>
  FH_TARGET_AVX512 FH_FLATTEN static auto call(Body body) {
    return body();
  }
};

template <>
struct CompiledFor<Isa::kVbmi2> {
  template <class Body>
  FH_TARGET_VBMI2 FH_FLATTEN static auto call(Body body) {
    return body();
  }
};

// Calls `visit` with the IsaTag of `isa`. For kVbmi2 that is kAvx512, as plain loops gain nothing
// from it.
template <class Visit>
auto with_isa([[maybe_unused]] Isa isa, Visit visit) {
#ifdef __x86_64__
  if (isa >= Isa::kAvx512) return visit(IsaTag<Isa::kAvx512>{});
  if (isa == Isa::kAvx2) return visit(IsaTag<Isa::kAvx2>{});
#endif
  return visit(IsaTag<Isa::kPortable>{});
}

}  // namespace foxhound
