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

// How many steps are unrolled, with one load of the classes.
constexpr size_t most_steps(size_t width) { return std::min<size_t>(8 / width, 4); }

struct Pattern {
  static constexpr size_t kMinPeriod = 32 * kVector;  // Shorter periods are repeated.
  static constexpr size_t kMaxPeriod = 256 * kVector;

  struct Key {
    size_t depth, inner, width;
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

  // How many whole steps one window of classes can serve, or 0 if not even one.
  static size_t steps_in_a_window(const Problem& p) {
    return (kWindow / p.inner - 1) * p.slab() / kVector;
  }

  static size_t span_of(const Problem& p) {
    const size_t most = std::min(steps_in_a_window(p), most_steps(p.width));
    size_t span = std::bit_floor(std::max<size_t>(most, 1)) * kVector;
    while (span > kVector && std::lcm(p.slab(), span) > kMaxPeriod) span /= 2;
    return span;
  }

  static size_t period_of(const Problem& p) {
    return round_up(kMinPeriod, std::lcm(p.slab(), span_of(p)));
  }

  void tabulate(const Problem& p, size_t head) {
    key = {p.depth, p.inner, p.width, head};
    span = span_of(p);
    period = period_of(p);
    indices = period / p.depth;

    // Where a window cannot serve a step, each kWindow elements get their own. With inner <=
    // kWindow, one always suffices for those.
    const bool shared = steps_in_a_window(p) != 0;
    const size_t served = shared ? span : kWindow;

    std::uint32_t* start = starts;
    size_t origin = head / p.slab() * p.inner;
    size_t hot = head / p.inner % p.depth, column = head % p.inner;
    for (size_t i = 0; i < period;) {
      const size_t lowest = origin + (hot + 1 == p.depth ? column : 0);
      start = std::fill_n(start, shared ? kVector / kWindow : 1, lowest);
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
  constexpr size_t kMinPeriods = 8;
  if (p.depth > kMaxByteDepth || p.inner > kWindow) return nullptr;
  const size_t period = Pattern::period_of(p);
  if (period > Pattern::kMaxPeriod || p.elements() < kMinPeriods * period) return nullptr;

  thread_local Pattern last;
  const size_t head = bytes_to_alignment(p.out) / p.width;
  if (last.key != Pattern::Key{p.depth, p.inner, p.width, head}) last.tabulate(p, head);
  return &last;
}

// Writes elements [begin, end), counted from the head. `begin` starts a period, `end` ends a step.
template <size_t Width, size_t Span, bool Streaming>
void write_periods(const Problem& p, const Pattern& pattern, size_t begin, size_t end, bool prefetching) {
  constexpr size_t kBatch = 4096;  // Indices whose classes are kept at a time.
  constexpr size_t kChunk = 256;   // Indices that are decoded at a time.
  alignas(kVector) Byte decoded[Pattern::kMaxPeriod + 4 * kVector + kChunk];
  const size_t period = pattern.period, indices = pattern.indices;
  const size_t batch = std::max<size_t>(kBatch / indices, 1);
  const Vector on = load(p.on.bytes), off = load(p.off.bytes);
  const ByteDecoder decode = byte_decoder(p);

  Byte* out = p.out + (pattern.key.head + begin) * Width;
  for (size_t first = begin / p.depth; begin < end; first += batch * indices) {
    size_t ready = 0;
    for (size_t n = 0; n < batch && begin < end; ++n, begin += period) {
      // A period early: a load that spans two stores has to wait until they have left the core.
      const size_t needed = std::min(n + 1, batch - 1) * indices + pattern.reach;
      for (; ready < needed && first + ready < p.indices.count; ready += kChunk) {
        const size_t width = p.indices.width;
        if (Streaming) prefetch(p.indices.data, (first + ready + 2 * kChunk) * width, kChunk * width);
        decode(p, first + ready, kChunk, decoded + ready);
      }

      const Byte* classes = decoded + n * indices;
      const std::uint32_t* starts = pattern.starts;
      for (size_t i = 0, size = std::min(period, end - begin); i < size; i += Span) {
        const Vector windows = load_windows(classes, starts);
        starts += kVector / kWindow;
        if (!Streaming && prefetching) prefetch(out, kAhead, Span * Width);
#pragma GCC unroll 4
        for (size_t k = 0; k < Span; k += kVector, out += kVector * Width) {
          const Vector found = shuffle(windows, load(pattern.picks + i + k));
          store_matches<Width, Streaming>(out, found, load(pattern.wanted + i + k), on, off);
        }
      }
    }
  }
}

template <size_t Width, size_t Span = most_steps(Width) * kVector>
void repeat_pattern(const Problem& p, const Pattern& pattern, const Schedule& schedule) {
  if constexpr (Span > kVector) {
    if (pattern.span < Span) return repeat_pattern<Width, Span / 2>(p, pattern, schedule);
  }
  const size_t head = pattern.key.head;
  const size_t body = (p.elements() - head) / Span * Span;
  const size_t grain = round_up(schedule.task_bytes / Width, pattern.period);
  for_each_task(schedule, body, grain, [&](auto streaming, size_t begin, size_t end) {
    write_periods<Width, Span, streaming>(p, pattern, begin, end, schedule.prefetching);
  });
  scatter_edges<Width>(p, head, head + body);
}

}  // namespace onehot::ONEHOT_ISA
