// The interleave path: fill two indices' share of the output, store their on values, and go on to
// the next two. On the last axis a share is a row. On another, the fill keeps a slab ahead.
//
// The fill waits for the cache beyond the core, and all else is done during that wait. Passes over
// a larger tile would leave that cache idle while indices are decoded and on values are stored.
#pragma once

#include "paths/scatter.hpp"

namespace onehot::ONEHOT_ISA {

// Writes the whole slabs in [begin, end). It is not inlined, because the compiler lays its loops
// out badly among the copies for all index types.
template <size_t Width, bool LastAxis, class Index, class ClassOf>
[[gnu::noinline]] void write_slabs(const Problem& p, const Index* index, ClassOf class_of,
                                   Byte* begin, Byte* end, bool prefetching) {
  const size_t depth = p.depth, share = depth * Width;
  const size_t line = LastAxis ? Width : p.inner * Width, slab = depth * line;
  const auto on = load<Element<Width>>(p.on.bytes);
  const Index* const last = index + (end - begin) / share;

  Byte spare[Width];  // For the misses, as in mark().
  auto column = reinterpret_cast<std::uintptr_t>(begin), line_end = column + line;
  const auto next_target = [&] {
    const std::uint64_t hot = class_of(*index++);
    std::uintptr_t hit = column + hot * line;
    asm("" : "+r"(hit));  // Or the compiler branches round the sum.
    column += Width;
    if (LastAxis || column == line_end) column += slab - line, line_end += slab;
    return hot < depth ? reinterpret_cast<Byte*>(hit) : spare;
  };

  // The fill runs up to kStride bytes past what is due, so it stops short of another task's slabs.
  Byte* filled = begin;
  if (size_t(end - begin) >= slab + share + kStride) {
    store(begin, load(p.off.bytes));
    filled += bytes_to_alignment(begin);
    const Vector off = load(p.off.bytes + (filled - begin) % kMaxWidth);
    for (Byte *due = begin + slab - share, *stop = end - 2 * share - kStride; due <= stop;) {
      Byte *const a = next_target(), *const b = next_target();
      for (due += 2 * share; filled < due; filled += kStride) {
        fill_stride(filled, off, prefetching);
        asm("" : "+r"(filled));  // Or the compiler works out its last value a second time.
      }
      std::memcpy(a, &on, Width);
      std::memcpy(b, &on, Width);
    }
    filled -= (filled - begin) % Width;
  }
  fill<false>(filled, end - filled, p.off);
  while (index != last) std::memcpy(next_target(), &on, Width);
}

template <size_t Width>
void interleave(const Problem& p, const Schedule& schedule) {
  const size_t share = p.depth * Width;
  const size_t grain = round_up(schedule.task_bytes / share + 1, p.inner);
  parallel_for(p.indices.count, grain, schedule.threads, [&](size_t first, size_t last) {
    Byte *const begin = p.out + first * share, *const end = p.out + last * share;
    visit_classes<std::int64_t>(p, first, [&](const auto* indices, auto class_of) {
      p.inner == 1
          ? write_slabs<Width, true>(p, indices, class_of, begin, end, schedule.prefetching)
          : write_slabs<Width, false>(p, indices, class_of, begin, end, schedule.prefetching);
    });
  });
}

}  // namespace onehot::ONEHOT_ISA
