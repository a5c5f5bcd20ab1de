// Chooses the path for a problem. Compiled once for each instruction set.
#include "ceiling.hpp"
#include "isa.hpp"
#include "paths/compare.hpp"
#include "paths/interleave.hpp"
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
constexpr size_t kInterleavedBytesPerIndex = 64;
// `compare` takes as long to start a line as `interleave` takes for this many indices.
constexpr size_t kIndicesPerLineStart = 10;

// Storing an on value costs a few cycles for each index, and `pattern` and `compare` about one for
// each vector, so they win where an index has little output to itself. The limits are measured.
template <size_t Width>
Path choose_path(const Problem& p, const Schedule& schedule) {
  if (p.out_is_new && p.inner == 1 && p.is_sparse()) {
    scatter_on_zeros<Width>(p, schedule);
    return Path::scatter;
  }
  const bool can_interleave = !schedule.streaming && p.slab() * Width <= schedule.task_bytes;
  // These two paths need aligned vectors to start on an element.
  if constexpr (Width <= 8) {
    if (bytes_to_alignment(p.out) % Width == 0) {
      const size_t share = p.depth * Width, line = p.inner * Width;
#ifdef ONEHOT_SHUFFLES
      if (p.depth <= kMaxPatternDepth && !(can_interleave && share >= kInterleavedBytesPerIndex)) {
        if (const Pattern* pattern = find_pattern(p)) {
          repeat_pattern<Width>(p, *pattern, schedule);
          return Path::pattern;
        }
      }
#endif
      if (line >= (share <= kDenseBytesPerIndex ? kVector : kLongLineBytes) &&
          !(can_interleave && p.inner < kIndicesPerLineStart * p.depth)) {
        compare<Width>(p, schedule);
        return Path::compare;
      }
    }
  }
  if (can_interleave) {
    interleave<Width>(p, schedule);
    return Path::interleave;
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
