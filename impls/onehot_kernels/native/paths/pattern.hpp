// The pattern path, for small slabs: short rows, or a short inner axis.
//
// Each byte of the output depends on one index and stands for one class. That mapping repeats with
// a period of lcm(slab, vector), so it is tabulated once. A vector of output then takes one shuffle
// of the classes, one comparison and one blend, whatever the depth, axis and element width.
//
//   depth 3, classes  2 0 1     picks     0 0 0 1 1 1 2 2
//                               shuffled  2 2 2 0 0 0 1 1
//                               wanted    0 1 2 0 1 2 0 1
//                               output    . . X X . . . X
#pragma once

#include <numeric>

#include "paths/scatter.hpp"

namespace onehot::ONEHOT_ISA {

struct Pattern {
  static constexpr size_t kMinPeriod = 8 * kVector;  // Shorter periods are repeated.
  static constexpr size_t kMaxPeriod = 256 * kVector;
  static constexpr size_t kWindowsPerVector = kVector / kWindow;

  struct Key {
    size_t depth, inner, width;
    size_t head;  // Elements before the first aligned vector, where the first period starts.
    bool operator==(const Key&) const = default;
  };

  Key key;
  bool usable;     // False if some window's indices lie too far apart for one shuffle.
  size_t period;   // In bytes of output.
  size_t indices;  // How many indices a period advances by.
  size_t reach;    // How many classes a period reads, from its first.
  alignas(kVector) Byte picks[kMaxPeriod];
  alignas(kVector) Byte wanted[kMaxPeriod];
  std::uint32_t windows[kMaxPeriod / kWindow];

  static size_t period_of(const Problem& p) {
    const size_t shortest = std::lcm(p.slab() * p.width, kVector);
    return (kMinPeriod + shortest - 1) / shortest * shortest;
  }

  void tabulate(const Problem& p, size_t head) {
    key = {p.depth, p.inner, p.width, head};
    period = period_of(p);
    indices = period / (p.depth * p.width);
    reach = 0;
    usable = true;

    const size_t lanes = kWindow / p.width;
    size_t origin = head / p.slab() * p.inner, hot = head / p.inner % p.depth, column = head % p.inner;
    for (size_t start = 0; start < period; start += kWindow) {
      size_t sources[kWindow], lowest = SIZE_MAX;
      Byte classes[kWindow];
      for (size_t lane = 0; lane < lanes; ++lane) {
        sources[lane] = origin + column;
        classes[lane] = static_cast<Byte>(hot);
        lowest = std::min(lowest, sources[lane]);
        if (++column == p.inner) column = 0, ++hot;
        if (hot == p.depth) hot = 0, origin += p.inner;
      }
      for (size_t i = 0, shift = std::countr_zero(p.width); i < kWindow; ++i) {
        usable &= sources[i >> shift] - lowest < kWindow;
        picks[start + i] = static_cast<Byte>(sources[i >> shift] - lowest);
        wanted[start + i] = classes[i >> shift];
      }
      windows[start / kWindow] = static_cast<std::uint32_t>(lowest);
      reach = std::max(reach, lowest + kWindow);
    }
  }
};

// The pattern for a problem, or null if it has none or is too small to repay making one.
inline const Pattern* find_pattern(const Problem& p) {
  constexpr size_t kMinPeriods = 32;
  if (p.inner > kWindow) return nullptr;
  const size_t period = Pattern::period_of(p);
  if (period > Pattern::kMaxPeriod || p.bytes() < kMinPeriods * period) return nullptr;

  thread_local Pattern last;
  const size_t head = bytes_to_alignment(p.out) / p.width;
  if (last.key != Pattern::Key{p.depth, p.inner, p.width, head}) last.tabulate(p, head);
  return last.usable ? &last : nullptr;
}

template <bool Streaming>
void write_periods(const Problem& p, const Pattern& pattern, size_t begin, size_t end) {
  constexpr size_t kBatch = 512;  // Indices decoded at a time.
  alignas(kVector) Byte classes[Pattern::kMaxPeriod + 4 * kVector];
  const size_t period = pattern.period, indices = pattern.indices;
  const size_t batch = std::max<size_t>(kBatch / indices, 1);
  const Vector on = load(p.on.bytes), off = load(p.off.bytes);

  Byte* out = p.out + pattern.key.head * p.width + begin * period;
  for (; begin < end; begin += batch) {
    const size_t periods = std::min(batch, end - begin);
    const size_t needed = (periods - 1) * indices + pattern.reach;
    decode_bytes(p, begin * indices, (needed + kVector - 1) / kVector * kVector, classes);
    for (size_t n = 0; n < periods; ++n, out += period) {
      const std::uint32_t* windows = pattern.windows;
#pragma GCC unroll 2
      for (size_t i = 0; i < period; i += kVector, windows += Pattern::kWindowsPerVector) {
        const Vector found = shuffle(classes + n * indices, windows, load(pattern.picks + i));
        store<Streaming>(out + i, found == load(pattern.wanted + i) ? on : off);
      }
    }
  }
  fence<Streaming>();
}

template <size_t Width, bool Streaming>
void repeat_pattern(const Problem& p, const Pattern& pattern, const Schedule& schedule) {
  const size_t head = pattern.key.head;
  const size_t periods = (p.bytes() - head * Width) / pattern.period;
  const size_t grain = schedule.task_bytes / pattern.period + 1;
  parallel_for(periods, grain, schedule.threads, [&](size_t begin, size_t end) {
    write_periods<Streaming>(p, pattern, begin, end);
  });
  scatter_edges<Width>(p, head, head + periods * pattern.period / Width);
}

}  // namespace onehot::ONEHOT_ISA
