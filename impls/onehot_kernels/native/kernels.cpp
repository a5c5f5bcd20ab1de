// Chooses the path for a problem. Compiled once for each instruction set.
#include "ceiling.hpp"
#include "isa.hpp"
#include "paths/compare.hpp"
#include "paths/scatter.hpp"
#ifdef __AVX2__
#include "paths/pattern.hpp"
#endif

namespace onehot::ONEHOT_ISA {
namespace {

// With more output per index than this, scattering costs little beside the fill.
constexpr size_t kMaxPatternBytesPerIndex = 256;

template <size_t Width, bool Streaming>
Path choose_path(const Problem& p, const Schedule& schedule) {
  // The vector paths hold a class in a byte, and need aligned vectors to start on an element.
  if (p.depth <= kMaxByteDepth && bytes_to_alignment(p.out) % Width == 0) {
#ifdef __AVX2__
    if (p.depth * Width <= kMaxPatternBytesPerIndex) {
      if (const Pattern* pattern = find_pattern(p)) {
        repeat_pattern<Width, Streaming>(p, *pattern, schedule);
        return Path::pattern;
      }
    }
#endif
    if constexpr (Width <= 8) {
      if (p.inner * Width >= kVector) {
        compare<Width, Streaming>(p, schedule);
        return Path::compare;
      }
    }
  }
  scatter<Width, Streaming>(p, schedule);
  return Path::scatter;
}

template <bool Streaming>
Path choose_width(const Problem& p, const Schedule& schedule) {
  switch (p.width) {
    case 1: return choose_path<1, Streaming>(p, schedule);
    case 2: return choose_path<2, Streaming>(p, schedule);
    case 4: return choose_path<4, Streaming>(p, schedule);
    case 8: return choose_path<8, Streaming>(p, schedule);
    default: return choose_path<16, Streaming>(p, schedule);
  }
}

Path one_hot(const Problem& p, const Schedule& schedule) {
  return schedule.streaming ? choose_width<true>(p, schedule) : choose_width<false>(p, schedule);
}

}  // namespace

#define ONEHOT_QUOTE(name) #name
#define ONEHOT_NAME(name) ONEHOT_QUOTE(name)
constinit const Kernels kernels{ONEHOT_NAME(ONEHOT_ISA), one_hot, all_have_a_class, ceiling};

}  // namespace onehot::ONEHOT_ISA
