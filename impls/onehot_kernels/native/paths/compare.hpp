// The compare path, for an inner axis of at least a vector: line d of a slab is `classes == d`.
//
// Every store is a whole aligned vector, which is what streaming needs. A vector belongs to the
// line that it starts in, and one that runs past the end is spliced with the start of the next
// line.
#pragma once

#include "paths/scatter.hpp"

namespace onehot::ONEHOT_ISA {

// A block is the indices that are decoded together: some whole slabs, or some columns of one. Work
// is counted in runs, each the part of one line that lies in one block.
struct Blocks {
  static constexpr size_t kMinColumns = 4096, kMaxIndices = 32768;
  static constexpr size_t kBatch = 1024;  // Short lines are gathered up to this many indices.
  static constexpr size_t kPerThread = 2;

  // Runs are as long as they can be, while each thread still has blocks of its own.
  Blocks(const Problem& p, size_t threads) {
    const size_t even = (p.indices.count - 1) / (kPerThread * threads) + 1;
    const size_t parts = (p.inner - 1) / std::clamp(even, kMinColumns, kMaxIndices) + 1;
    columns = parts == 1 ? p.inner : round_up((p.inner - 1) / parts + 1, kVector);
    per_slab = (p.inner - 1) / columns + 1;
    slabs = p.depth > kMaxByteDepth ? 1 : std::max<size_t>(kBatch / p.inner, 1);
    runs = p.indices.count / p.inner * per_slab * p.depth;
  }

  size_t columns, per_slab, slabs, runs;
};

// Loads hold up cached stores, so neighbouring lines are written side by side, and share each load
// of the classes. Streaming stores are slower that way.
template <bool Streaming>
inline constexpr size_t kMaxLines = Streaming ? 1 : 4;

template <size_t Width>
inline constexpr size_t kStep = std::max(kVector, kStride / Width);  // In elements.

struct Runs {
  Byte* out;  // Of the first.
  const Byte* classes;
  size_t wanted;  // The first one's class.
  size_t count;
};

// The next block's indices, which are asked for while this block is streamed. Cached stores would
// only push them out again.
struct Upcoming {
  size_t byte;
  size_t per_step;
};

// Writes whole steps of the runs from column `i` to at most `limit`, and returns where it stopped.
// It is not inlined, because its loop needs every register.
template <size_t Width, bool Streaming, size_t Lines = 1>
[[gnu::noinline]] size_t write_steps(const Problem& p, const Runs& given, size_t i, size_t limit,
                                     Upcoming& upcoming) {
  if constexpr (Lines < kMaxLines<Streaming>) {
    if (given.count > Lines)
      return write_steps<Width, Streaming, Lines + 1>(p, given, i, limit, upcoming);
  }
  constexpr size_t kLoads = kStep<Width> / kVector;
  const Runs runs = given;
  const size_t line = p.inner * Width;
  const Vector on = load(p.on.bytes), off = load(p.off.bytes);
  const void* const indices = p.indices.data;
  const size_t index_step = upcoming.per_step;

  size_t next = upcoming.byte;
  for (; i + kStep<Width> <= limit; i += kStep<Width>) {
    if (Streaming) prefetch(indices, next += index_step);
    Vector classes[kLoads];
    for (size_t k = 0; k < kLoads; ++k) classes[k] = load(runs.classes + i + k * kVector);
#pragma GCC unroll 4
    for (size_t n = 0; n < Lines; ++n) {
      Byte* out = pinned(runs.out + n * line + i * Width);
#pragma GCC unroll 8
      for (const Vector found : classes) {
        store_matches<Width, Streaming>(out, found, Vector{} + Byte(runs.wanted + n), on, off);
        out += kVector * Width;
      }
    }
  }
  upcoming.byte = next;
  return i;
}

template <size_t Width, bool Streaming>
void write_runs(const Problem& p, const Blocks& blocks, size_t run, size_t end) {
  constexpr size_t kLanes = kVector / Width;
  const size_t depth = p.depth, inner = p.inner;
  const Vector on = load(p.on.bytes), off = load(p.off.bytes);
  const Byte* const out_end = p.out + p.bytes();

  // Lines can be written side by side only if their vectors start at the same columns.
  const size_t most_lines = inner % kLanes == 0 ? kMaxLines<Streaming> : 1;
  Upcoming upcoming{0, std::min(kStep<Width> * p.indices.width / depth + 1, kCacheLine)};

  // These have slack, for the lanes that a splice reads and then discards.
  alignas(kVector) Byte block_space[2 * kVector + Blocks::kMaxIndices + 3 * kVector];
  alignas(kVector) Byte line_space[2 * kVector], slab_space[2 * kVector];

  while (run < end) {
    const size_t slab = run / depth / blocks.per_slab;
    const size_t left = run / depth % blocks.per_slab * blocks.columns;
    const size_t columns = std::min(blocks.columns, inner - left), remaining = inner - left;
    // More classes than a byte holds are taken in bands. A band's last splice needs the next class.
    const size_t band = depth <= kMaxByteDepth ? depth : kMaxByteDepth - 1;
    size_t hot = run % depth;
    const size_t base = hot / band * band;
    const size_t stop = std::min(end, run - hot + std::min(base + band, depth) * blocks.slabs);

    // The classes are placed so that aligned stores go with aligned loads.
    Byte* out = p.out + ((slab * depth + hot) * inner + left) * Width;
    Byte* classes = block_space + 2 * kVector - bytes_to_alignment(out) / Width;
    const size_t needed = (blocks.slabs - 1) * inner + columns + kLanes;
    decode_band(p, slab * inner + left, round_up(needed, kVector), base, classes);
    Byte* next_line = left == 0 ? classes : line_space + kVector;
    if (left != 0) decode_band(p, slab * inner, kVector, base, next_line);
    Byte* next_slab = base == 0 ? classes + std::min(remaining, needed) : slab_space + kVector;
    if (base != 0) decode_band(p, (slab + 1) * inner, kVector, 0, next_slab);

    upcoming.byte = (slab * inner + left + needed) * p.indices.width;
    const size_t whole = std::min(columns, remaining - std::min(remaining, kLanes - 1));
    size_t begun = 0, stepped = 0;  // How many runs from this one on have their steps, and how far.
    for (; run < stop; ++run, ++hot, --begun, out += inner * Width) {
      if (hot == depth) hot = 0, classes = next_line = next_slab, next_slab += inner;
      const auto wanted = static_cast<Byte>(hot - base);
      if (begun == 0) {
        begun = std::min({most_lines, stop - run, depth - hot});
        const Runs runs{out, classes, wanted, begun};
        stepped = bytes_to_alignment(out) / Width;
        if (stepped + kStep<Width> <= whole)
          stepped = write_steps<Width, Streaming>(p, runs, stepped, whole, upcoming);
      }
      size_t i = stepped;
      for (; i < whole; i += kLanes)
        store<Streaming>(out + i * Width, select<Width>(classes + i, wanted, on, off));
      if (i < columns && out + remaining * Width != out_end) {
        const size_t kept = remaining - i;
        const Vector ending = select<Width>(classes + i, wanted, on, off);
        const Vector starting = hot + 1 == depth
                                    ? select<Width>(next_slab - kept, 0, on, off)
                                    : select<Width>(next_line - kept, wanted + 1, on, off);
        store<Streaming>(out + i * Width, splice(ending, starting, kept * Width));
      }
    }
  }
}

template <size_t Width>
void compare(const Problem& p, const Schedule& schedule) {
  const Blocks blocks(p, schedule.threads);
  const size_t run_bytes = p.bytes() / blocks.runs;
  // Whole blocks where there are enough of them, so that none is decoded twice.
  size_t grain = (schedule.task_bytes - 1) / run_bytes + 1;
  if (blocks.runs >= Blocks::kPerThread * schedule.threads * p.depth)
    grain = round_up(grain, p.depth);
  for_each_task(schedule, blocks.runs, grain, [&](auto streaming, size_t begin, size_t end) {
    write_runs<Width, streaming>(p, blocks, begin, end);
  });

  // The edges lie in the first line and the last. Scattering would read all of a line's indices.
  constexpr size_t kLanes = kVector / Width;
  const auto write_edge = [&](size_t element, size_t index, size_t hot) {
    Byte classes[kVector] = {};
    const size_t base = p.depth <= kMaxByteDepth ? 0 : hot;
    decode_band(p, index, kLanes, base, classes);
    const Vector on = load(p.on.bytes), off = load(p.off.bytes);
    store(p.out + element * Width, select<Width>(classes, Byte(hot - base), on, off));
  };
  write_edge(0, 0, 0);
  write_edge(p.elements() - kLanes, p.indices.count - kLanes, p.depth - 1);
}

}  // namespace onehot::ONEHOT_ISA
