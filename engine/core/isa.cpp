#include "engine/core/isa.hpp"

#include <cstdlib>
#include <string>

#include "engine/core/input_error.hpp"

namespace foxhound {

std::string_view isa_name(Isa isa) {
  constexpr std::string_view kNames[] = {"portable", "avx2", "avx512", "vbmi2"};
  return kNames[static_cast<int>(isa)];
}

bool cpu_supports(Isa isa) {
#ifdef __x86_64__
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
  if (isa == Isa::kAvx2) return avx2;
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  if (isa == Isa::kAvx512) return avx512;
  if (isa == Isa::kVbmi2) {
    return avx512 && __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
           __builtin_cpu_supports("avx512vnni");
  }
#endif
  return isa == Isa::kPortable;
}

Isa selected_isa() {
  const char* variable = std::getenv("FOXHOUND_ISA");
  const std::string_view wanted = variable == nullptr ? "" : variable;
  for (const Isa isa : {Isa::kVbmi2, Isa::kAvx512, Isa::kAvx2, Isa::kPortable}) {
    if (cpu_supports(isa) && (wanted.empty() || wanted == isa_name(isa))) return isa;
  }
  throw InputError("FOXHOUND_ISA is " + in_quotes(wanted) +
                   ", not one of vbmi2, avx512, avx2 and portable that this CPU supports");
}

}  // namespace foxhound
