// The pattern path, for small slabs: short rows, or a short inner axis.
//
// Each element of the output depends on one index and stands for one class. That mapping repeats
// every lcm(slab, kVector) elements, so it is tabulated once. A step of kVector elements then takes
// one shuffle of the classes and one comparison, whatever the depth and the axis.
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
  static constexpr size_t kMinPeriod = 16 * kVector;  // Shorter periods are repeated.
  static constexpr size_t kMaxPeriod = 256 * kVector;

  struct Key {
    size_t depth, inner;
    size_t head;  // Elements before the first aligned vector, where the first period starts.
    bool operator==(const Key&) const = default;
  };

  Key key;
  size_t period;   // In elements.
  size_t indices;  // How many indices a period advances by.
  size_t span;     // How many elements are served by one load of the classes.
  size_t reach;    // How many classes a period reads, from its first.
  alignas(kVector) Byte picks[kMaxPeriod];
  alignas(kVector) Byte wanted[kMaxPeriod];
  std::uint32_t starts[kMaxPeriod / kWindow];  // Of each span's windows.

  static size_t period_of(const Problem& p) {
    return round_up(kMinPeriod, std::lcm(p.slab(), kVector));
  }

  void tabulate(const Problem& p, size_t head) {
    key = {p.depth, p.inner, head};
    period = period_of(p);
    indices = period / p.depth;

    // If a window holds the indices of several slabs, it can serve whole steps, and often many.
    // Otherwise each kWindow elements get their own: with inner <= kWindow, one always suffices.
    const size_t shared = (kWindow / p.inner - 1) * p.slab() / kVector * kVector;
    const size_t served = shared != 0 ? shared : kWindow;
    span = std::max(served, kVector);

    std::uint32_t* start = starts;
    size_t origin = head / p.slab() * p.inner;
    size_t hot = head / p.inner % p.depth, column = head % p.inner;
    for (size_t i = 0; i < period;) {
      const size_t lowest = origin + (hot + 1 == p.depth ? column : 0);
      start = std::fill_n(start, shared != 0 ? kVector / kWindow : 1, lowest);
      reach = lowest + kWindow;
      for (const size_t stop = std::min(i + served, period); i < stop; ++i) {
        picks[i] = static_cast<Byte>(origin + column - lowest);
        wanted[i] = static_cast<Byte>(hot);
        if (++column == p.inner) column = 0, ++hot;
        if (hot == p.depth) hot = 0, origin += p.inner;
      }
    }
  }
};

// The pattern for a problem, or null if it has none or is too small to repay making one.
inline const Pattern* find_pattern(const Problem& p) {
  constexpr size_t kMinPeriods = 16;
  if (p.depth > kMaxByteDepth || p.inner > kWindow) return nullptr;
  const size_t period = Pattern::period_of(p);
  if (period > Pattern::kMaxPeriod || p.elements() < kMinPeriods * period) return nullptr;

  thread_local Pattern last;
  const size_t head = bytes_to_alignment(p.out) / p.width;
  if (last.key != Pattern::Key{p.depth, p.inner, head}) last.tabulate(p, head);
  return &last;
}

// Writes elements [begin, end), counted from the head. `begin` starts a period, `end` ends a step.
template <size_t Width, bool Streaming>
void write_periods(const Problem& p, const Pattern& pattern, size_t begin, size_t end) {
  constexpr size_t kBatch = 512;  // Indices decoded at a time.
  alignas(kVector) Byte decoded[Pattern::kMaxPeriod + 4 * kVector];
  const size_t period = pattern.period, indices = pattern.indices, span = pattern.span;
  const size_t batch = std::max<size_t>(kBatch / indices, 1);
  const size_t needed = round_up((batch - 1) * indices + pattern.reach, kVector);
  const Vector on = load(p.on.bytes), off = load(p.off.bytes);

  Byte* out = p.out + (pattern.key.head + begin) * Width;
  for (size_t first = begin / p.depth; begin < end; first += batch * indices) {
    decode_bytes(p, first, needed, decoded);
    for (size_t n = 0; n < batch && begin < end; ++n, begin += period) {
      const size_t size = std::min(period, end - begin);
      const std::uint32_t* starts = pattern.starts;
      for (size_t i = 0; i < size; starts += kVector / kWindow) {
        const Vector windows = load_windows(decoded + n * indices, starts);
        const size_t stop = std::min(i + span, size);
        do {
          const Vector found = shuffle(windows, load(pattern.picks + i));
          store_matches<Width, Streaming>(out, found, load(pattern.wanted + i), on, off);
          out += kVector * Width;
        } while ((i += kVector) < stop);
      }
    }
  }
}

template <size_t Width>
void repeat_pattern(const Problem& p, const Pattern& pattern, const Schedule& schedule) {
  const size_t head = pattern.key.head;
  const size_t body = (p.elements() - head) / kVector * kVector;
  const size_t grain = round_up(schedule.task_bytes / Width, pattern.period);
  for_each_task(schedule, body, grain, [&](auto streaming, size_t begin, size_t end) {
    write_periods<Width, streaming>(p, pattern, begin, end);
  });
  scatter_edges<Width>(p, head, head + body);
}

}  // namespace onehot::ONEHOT_ISA
