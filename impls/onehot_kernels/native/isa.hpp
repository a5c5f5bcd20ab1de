// The kernels exist once for each instruction set; one set is chosen at run time.
#pragma once

#include <vector>

#include "problem.hpp"

namespace onehot {

enum class Path { scatter, pattern, compare, interleave };
enum class Fill { vector, memset, string, streaming, two_stripes, four_stripes };

struct Kernels {
  const char* name;
  // Writes the whole output, and says which path did.
  Path (*one_hot)(const Problem&, const Schedule&);
  // Whether every index has a class, or is the ignored one.
  bool (*all_are_valid)(const Indices&, size_t depth, Rules);
  // Reads the indices and fills the output: the least that any one-hot has to do.
  void (*ceiling)(const Indices&, Byte* out, size_t bytes, Fill, Byte value, const Schedule&);
};

namespace portable {
extern const Kernels kernels;
}
namespace neon {
extern const Kernels kernels;
}
namespace avx2 {
extern const Kernels kernels;
}
namespace avx512 {
extern const Kernels kernels;
}

// The sets that this processor can run, widest last.
std::vector<const Kernels*> usable_kernels();

// The set that ONEHOT_KERNELS_ISA names, else the widest. Throws std::invalid_argument.
const Kernels& active_kernels();

}  // namespace onehot
