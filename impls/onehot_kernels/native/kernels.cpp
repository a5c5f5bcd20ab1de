// Chooses the path for a problem. Compiled once for each instruction set.
#include "ceiling.hpp"
#include "isa.hpp"
#include "paths/compare.hpp"
#include "paths/rows.hpp"
#include "paths/scatter.hpp"
#ifdef ONEHOT_SHUFFLES
#include "paths/pattern.hpp"
#endif

namespace onehot::ONEHOT_ISA {
namespace {

#ifdef ONEHOT_SHUFFLES
constexpr size_t kMaxPatternDepth = 128;
#endif
constexpr size_t kDenseBytesPerIndex = 128;
constexpr size_t kLongLineBytes = 256;
constexpr size_t kLongRowBytes = 256;

// Scattering costs a few cycles for each index, and the vector paths about one for each vector, so
// scattering wins once an index has enough output to itself. The limits are measured crossovers.
template <size_t Width>
Path choose_path(const Problem& p, const Schedule& schedule) {
  // The vector paths need aligned vectors to start on an element.
  if constexpr (Width <= 8) {
    if (bytes_to_alignment(p.out) % Width == 0) {
      const size_t row = p.depth * Width;
      if (p.inner == 1 && !schedule.streaming && kLongRowBytes <= row &&
          row <= schedule.string_bytes) {
        rows<Width>(p, schedule);
        return Path::rows;
      }
#ifdef ONEHOT_SHUFFLES
      if (const Pattern* pattern = p.depth <= kMaxPatternDepth ? find_pattern(p) : nullptr) {
        repeat_pattern<Width>(p, *pattern, schedule);
        return Path::pattern;
      }
#endif
      const size_t line = p.inner * Width;
      const bool dense = row <= kDenseBytesPerIndex;
      if (line >= (dense ? kVector : kLongLineBytes)) {
        compare<Width>(p, schedule);
        return Path::compare;
      }
    }
  }
  scatter<Width>(p, schedule);
  return Path::scatter;
}

Path one_hot(const Problem& p, const Schedule& schedule) {
  switch (p.width) {
    case 1: return choose_path<1>(p, schedule);
    case 2: return choose_path<2>(p, schedule);
    case 4: return choose_path<4>(p, schedule);
    case 8: return choose_path<8>(p, schedule);
    default: return choose_path<16>(p, schedule);
  }
}

}  // namespace

#define ONEHOT_QUOTE(name) #name
#define ONEHOT_NAME(name) ONEHOT_QUOTE(name)
constinit const Kernels kernels{ONEHOT_NAME(ONEHOT_ISA), one_hot, all_are_valid, ceiling};

}  // namespace onehot::ONEHOT_ISA
