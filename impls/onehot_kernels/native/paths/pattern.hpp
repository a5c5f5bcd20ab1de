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
  static constexpr size_t kMinPeriod = 32 * kVector;  // Shorter periods are repeated.
  static constexpr size_t kMaxPeriod = 256 * kVector;
  static constexpr size_t kMaxSteps = 4;

  struct Key {
    size_t depth, inner;
    size_t head;  // Elements before the first aligned vector, where the first period starts.
    bool operator==(const Key&) const = default;
  };

  Key key;
  size_t period;   // In elements.
  size_t indices;  // How many indices a period advances by.
  size_t steps;    // As steps_of() gives it.
  size_t reach;    // How many classes a period reads, from its first.
  alignas(kVector) Byte picks[kMaxPeriod];
  alignas(kVector) Byte wanted[kMaxPeriod];
  std::uint32_t starts[kMaxPeriod / kWindow];  // Of each window.

  // How many steps share one window of classes, or 0 if a window cannot serve even one.
  static size_t steps_of(const Key& key) {
    const size_t slab = key.depth * key.inner;
    const bool splits_slabs = kVector % slab != 0 || key.head % slab != 0;
    const size_t most = (kWindow / key.inner - splits_slabs) * slab / kVector;
    size_t steps = std::bit_floor(std::min(most, kMaxSteps));
    while (steps > 1 && std::lcm(slab, steps * kVector) > kMaxPeriod) steps /= 2;
    return steps;
  }

  static constexpr size_t span_of(size_t steps) { return std::max<size_t>(steps, 1) * kVector; }

  static size_t period_of(const Key& key) {
    return round_up(kMinPeriod, std::lcm(key.depth * key.inner, span_of(steps_of(key))));
  }

  void tabulate(const Problem& p, size_t head) {
    key = {p.depth, p.inner, head};
    steps = steps_of(key);
    period = period_of(key);
    indices = period / p.depth;

    // Where a window cannot serve a step, each kWindow elements get their own. With inner <=
    // kWindow, one always suffices for those.
    const size_t served = steps != 0 ? steps * kVector : kWindow;

    std::uint32_t* start = starts;
    size_t origin = head / p.slab() * p.inner;
    size_t hot = head / p.inner % p.depth, column = head % p.inner;
    for (size_t i = 0; i < period;) {
      const size_t lowest = origin + (hot + 1 == p.depth ? column : 0);
      *start++ = static_cast<std::uint32_t>(lowest);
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
  if (p.elements() < kMinPeriods * Pattern::kMinPeriod) return nullptr;
  const Pattern::Key key{p.depth, p.inner, bytes_to_alignment(p.out) / p.width};
  const size_t period = Pattern::period_of(key);
  if (period > Pattern::kMaxPeriod || p.elements() < kMinPeriods * period) return nullptr;

  thread_local Pattern last;
  if (last.key != key) last.tabulate(p, key.head);
  return &last;
}

// Writes elements [begin, end), counted from the head. `begin` starts a period, `end` ends a span.
// Cached stores go to two halves side by side, which may overlap, and share each load of the table.
template <size_t Width, size_t Steps, bool Streaming>
void write_periods(const Problem& p, const Pattern& pattern, size_t begin, size_t end) {
  constexpr size_t kParts = Streaming ? 1 : 2, kSpan = Pattern::span_of(Steps);
  constexpr size_t kBatch = 4096;  // Indices whose classes are kept at a time.
  constexpr size_t kChunk = 256;   // Indices that are decoded at a time.
  alignas(kVector) Byte decoded[kParts][Pattern::kMaxPeriod + 4 * kVector + kChunk];
  const size_t period = pattern.period, indices = pattern.indices;
  const size_t batch = std::max<size_t>(kBatch / indices, 1);
  const size_t apart = Streaming ? 0 : (end - begin) / period / 2 * period;
  const Vector on = load(p.on.bytes), off = load(p.off.bytes);

  const ByteDecoder decode = byte_decoder(p);
  const size_t indices_apart = apart / p.depth, index_width = p.indices.width;
  const auto decode_chunk = [&](size_t first, size_t at) {
    if (Streaming)
      prefetch(p.indices.data, (first + 2 * kChunk) * index_width, kChunk * index_width);
    for (size_t part = 0; part < kParts && first < p.indices.count; ++part, first += indices_apart)
      decode(p, first, kChunk, decoded[part] + at);
  };

  Byte* out = p.out + (pattern.key.head + begin) * Width;
  end -= apart;
  for (size_t first = begin / p.depth; begin < end; first += batch * indices) {
    for (size_t n = 0, ready = 0; n < batch && begin < end; ++n, begin += period) {
      // A period early: a load that spans two stores has to wait until they have left the core.
      const size_t needed = std::min(n + 1, batch - 1) * indices + pattern.reach;
      for (; ready < needed; ready += kChunk) decode_chunk(first + ready, ready);

      const Byte* const classes = pinned(decoded[0] + n * indices);
      const std::uint32_t* starts = pattern.starts;
      for (size_t i = 0, size = std::min(period, end - begin); i < size; i += kSpan) {
        Vector windows[kParts];
        Byte* to[kParts];
        for (size_t part = 0; part < kParts; ++part) {
          const Byte* from = classes + part * sizeof decoded[0];
          windows[part] = Steps != 0 ? load_window(from + *starts) : load_windows(from, starts);
          to[part] = pinned(out + part * apart * Width);
        }
#pragma GCC unroll 4
        for (size_t k = 0; k < kSpan; k += kVector) {
          const Vector picks = load(pattern.picks + i + k), wanted = load(pattern.wanted + i + k);
#pragma GCC unroll 2
          for (size_t part = 0; part < kParts; ++part) {
            const Vector found = shuffle(windows[part], picks);
            store_matches<Width, Streaming>(to[part] + k * Width, found, wanted, on, off);
          }
        }
        starts += Steps != 0 ? 1 : kVector / kWindow;
        out += kSpan * Width;
      }
    }
  }
}

template <size_t Width, size_t Steps = Pattern::kMaxSteps>
void repeat_pattern(const Problem& p, const Pattern& pattern, const Schedule& schedule) {
  if constexpr (Steps != 0) {
    if (pattern.steps < Steps) return repeat_pattern<Width, Steps / 2>(p, pattern, schedule);
  }
  const size_t head = pattern.key.head, span = Pattern::span_of(Steps);
  const size_t body = (p.elements() - head) / span * span;
  const size_t grain = round_up(schedule.task_bytes / Width, 2 * pattern.period);
  for_each_task(schedule, body, grain, [&](auto streaming, size_t begin, size_t end) {
    write_periods<Width, Steps, streaming>(p, pattern, begin, end);
  });
  scatter_edges<Width>(p, head, head + body);
}

}  // namespace onehot::ONEHOT_ISA
