// The compare path, for an inner axis of at least a vector: line d of a slab is `classes == d`.
//
// Every store is a whole aligned vector, which is what streaming needs. A vector belongs to the line
// that it starts in, and one that runs past the end is spliced with the start of the next line.
#pragma once

#include "paths/scatter.hpp"

namespace onehot::ONEHOT_ISA {

// A block is the indices that are decoded together: some whole slabs, or some columns of one. Work
// is counted in runs, each the part of one line that lies in one block.
struct Blocks {
  static constexpr size_t kMaxIndices = 8192;
  static constexpr size_t kBatch = 1024;  // Short lines are gathered up to this many indices.

  explicit Blocks(const Problem& p)
      : per_slab((p.inner + kMaxIndices - 1) / kMaxIndices),
        columns(per_slab == 1 ? p.inner : kMaxIndices),
        slabs(std::max<size_t>(kBatch / p.inner, 1)),
        runs(p.indices.count / p.inner * per_slab * p.depth) {}

  size_t per_slab, columns, slabs, runs;
};

template <size_t Width, bool Streaming>
void write_runs(const Problem& p, const Blocks& blocks, size_t run, size_t end) {
  constexpr size_t kLanes = kVector / Width;
  const size_t depth = p.depth, inner = p.inner;
  const Vector on = load(p.on.bytes), off = load(p.off.bytes);
  const Byte* const out_end = p.out + p.bytes();

  // Both have slack on each side, for the lanes that a splice reads and then discards.
  alignas(kVector) Byte block_space[kVector + Blocks::kMaxIndices + 3 * kVector];
  alignas(kVector) Byte start_space[3 * kVector];

  while (run < end) {
    const size_t slab = run / depth / blocks.per_slab;
    const size_t left = run / depth % blocks.per_slab * blocks.columns;
    const size_t columns = std::min(blocks.columns, inner - left), remaining = inner - left;
    size_t hot = run % depth;
    const size_t stop = std::min(end, run - hot + blocks.slabs * depth);

    Byte* classes = block_space + kVector;
    const size_t needed = (blocks.slabs - 1) * inner + columns + kLanes;
    decode_bytes(p, slab * inner + left, (needed + kVector - 1) / kVector * kVector, classes);
    Byte* line_start = left == 0 ? classes : start_space + kVector;
    if (left != 0) decode_bytes(p, slab * inner, kVector, line_start);

    Byte* out = p.out + ((slab * depth + hot) * inner + left) * Width;
    const size_t whole = std::min(columns, remaining - std::min(remaining, kLanes - 1));
    for (; run < stop; ++run, out += inner * Width) {
      const bool last_line = hot + 1 == depth;
      size_t i = bytes_to_alignment(out) / Width;
      for (; i < whole; i += kLanes) {
        store<Streaming>(out + i * Width, select<Width>(classes + i, Byte(hot), on, off));
      }
      if (i < columns && out + remaining * Width != out_end) {
        const size_t kept = remaining - i;
        const Byte* next = last_line ? classes + i : line_start - kept;
        const Vector ending = select<Width>(classes + i, Byte(hot), on, off);
        const Vector starting = select<Width>(next, Byte(last_line ? 0 : hot + 1), on, off);
        store<Streaming>(out + i * Width, splice(ending, starting, kept * Width));
      }
      ++hot;
      if (last_line && run + 1 < stop) hot = 0, classes += inner, line_start = classes;
    }
  }
  fence<Streaming>();
}

template <size_t Width, bool Streaming>
void compare(const Problem& p, const Schedule& schedule) {
  const Blocks blocks(p);
  // Whole blocks where there are enough of them, so that none is decoded twice.
  size_t grain = schedule.task_bytes / (blocks.columns * Width) + 1;
  if (blocks.runs >= 2 * schedule.threads * p.depth) grain = (grain + p.depth - 1) / p.depth * p.depth;
  parallel_for(blocks.runs, grain, schedule.threads, [&](size_t begin, size_t end) {
    write_runs<Width, Streaming>(p, blocks, begin, end);
  });

  // The edges lie in the first line and the last. Scattering would read all of a line's indices.
  const auto write_edge = [&](size_t element, size_t index, size_t count, size_t hot) {
    Byte classes[kVector] = {};
    decode_bytes(p, index, count, classes);
    const Vector edge = select<Width>(classes, Byte(hot), load(p.on.bytes), load(p.off.bytes));
    store(p.out + element * Width, edge);
  };
  constexpr size_t kLanes = kVector / Width;
  write_edge(0, 0, kLanes, 0);
  write_edge(p.elements() - kLanes, p.indices.count - kLanes, kLanes, p.depth - 1);
}

}  // namespace onehot::ONEHOT_ISA
