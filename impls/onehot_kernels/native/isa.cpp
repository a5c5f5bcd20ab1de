#include "isa.hpp"

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace onehot {

std::vector<const Kernels*> usable_kernels() {
  std::vector<const Kernels*> usable{&portable::kernels};
#ifdef ONEHOT_ARM64
  usable.push_back(&neon::kernels);
#endif
#ifdef ONEHOT_X86
  if (__builtin_cpu_supports("avx2")) usable.push_back(&avx2::kernels);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi")) {
    usable.push_back(&avx512::kernels);
  }
#endif
  return usable;
}

namespace {

const Kernels& choose_kernels() {
  const char* variable = std::getenv("ONEHOT_KERNELS_ISA");
  const std::string wanted = variable ? variable : "";
  if (wanted.empty()) return *usable_kernels().back();

  std::string names;
  for (const Kernels* kernels : usable_kernels()) {
    if (wanted == kernels->name) return *kernels;
    names += (names.empty() ? "" : ", ") + std::string(kernels->name);
  }
  throw std::invalid_argument("ONEHOT_KERNELS_ISA is '" + wanted +
                              "', but this processor can run only: " + names);
}

}  // namespace

const Kernels& active_kernels() {
  static const Kernels& kernels = choose_kernels();
  return kernels;
}

}  // namespace onehot
