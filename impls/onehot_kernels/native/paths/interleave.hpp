// The interleave path: fill one index's share of the output, store its on value, and go on to the
// next. On the last axis a share is a row. On another, the fill keeps a slab ahead.
//
// The fill waits for the cache beyond the core, and all else is done during that wait. Passes over
// a larger tile would leave that cache idle while indices are decoded and on values are stored.
// A task's two halves are written side by side, as the processor then fetches more lines at once.
#pragma once

#include <initializer_list>

#include "paths/scatter.hpp"

namespace onehot::ONEHOT_ISA {

// A place in both halves of a task's indices, and where their on values go.
template <size_t Width, bool LastAxis, class Index, class ClassOf>
struct Halves {
  Halves(const Problem& p, const Index* first, size_t count, Byte* out)
      : class_of(p),
        depth(p.depth),
        inner(p.inner),
        size(count / inner / 2 * inner),
        bytes(size * depth * Width),
        index(first),
        column(reinterpret_cast<std::uintptr_t>(out)),
        line_end(column + line()) {}

  size_t line() const { return LastAxis ? Width : inner * Width; }

  // An index without a class goes to `miss`: a branch would mispredict on randomly ignored labels.
  Byte* target(size_t half, Byte* miss) const {
    const std::uint64_t hot = class_of(index[half * size]);
    auto* hit = reinterpret_cast<Byte*>(column + hot * line() + half * bytes);
#ifdef __x86_64__
    asm("cmp %2, %1; cmovae %3, %0" : "+r"(hit) : "r"(hot), "r"(depth), "r"(miss) : "cc");
    return hit;
#else
    return hot < depth ? hit : miss;
#endif
  }

  void advance() {
    ++index, column = pinned(column + Width);
    if (LastAxis || column == line_end) column += (depth - 1) * line(), line_end += depth * line();
  }

  ClassOf class_of;
  size_t depth, inner;
  size_t size, bytes;  // Of the first half, in indices and of output. The second may be longer.
  const Index* index;
  std::uintptr_t column, line_end;
};

// Writes all but the end of each half, and returns how many bytes of each it has filled. It is not
// inlined, because its loop needs every register.
template <size_t Width, class Place>
[[gnu::noinline]] size_t write_halves(const Problem& p, Byte* out, Place& place) {
  constexpr size_t kOverrun = kStride + kVector;  // How far the fill may pass what is due.
  Place at = place;
  const size_t share = at.depth * Width, slab = at.depth * at.line();
  if (at.bytes < slab + kOverrun) return 0;

  for (Byte* start : {out, out + at.bytes, out + at.bytes + kVector})
    store(start, load(p.off.bytes));
  const size_t head = bytes_to_alignment(out), apart = round_up(at.bytes, kVector);
  const auto on = load<Element<Width>>(p.on.bytes);
  const Vector off = load(p.off.bytes + head % kMaxWidth);
  Byte* filled = out + head;
  for (Byte *due = out + slab, *stop = out + at.bytes - kOverrun; due <= stop; due += share) {
    for (; filled < due; filled = pinned(filled + kStride)) {
      fill_aligned<false>(filled, kStride, off);
      fill_aligned<false>(pinned(filled + apart), kStride, off);
    }
    // A miss lands where the fill has yet to come.
    Byte *const a = at.target(0, filled), *const b = at.target(1, filled);
    std::memcpy(a, &on, Width);
    std::memcpy(b, &on, Width);
    at.advance();
  }
  place.index = at.index, place.column = at.column, place.line_end = at.line_end;
  return (filled - out) / Width * Width;
}

// Not inlined either: among the copies for all index types, the compiler lays its loop out badly.
template <size_t Width, bool LastAxis, class ClassOf, class Index>
[[gnu::noinline]] void write_slabs(const Problem& p, const Index* first, size_t count, Byte* out) {
  Halves<Width, LastAxis, Index, ClassOf> place(p, first, count, out);
  const size_t done = write_halves<Width>(p, out, place);
  auto at = place;
  fill<false>(out + done, at.bytes - done, p.off);
  fill<false>(out + at.bytes + done, count * at.depth * Width - at.bytes - done, p.off);
  for (Byte spare[Width]; at.index + at.size != first + count; at.advance()) {
    if (at.index < first + at.size) std::memcpy(at.target(0, spare), p.on.bytes, Width);
    std::memcpy(at.target(1, spare), p.on.bytes, Width);
  }
}

template <size_t Width>
void interleave(const Problem& p, const Schedule& schedule) {
  const size_t share = p.depth * Width;
  const size_t grain = round_up(schedule.task_bytes / share + 1, p.inner);
  parallel_for(p.indices.count, grain, schedule.threads, [&](size_t first, size_t last) {
    Byte* const out = p.out + first * share;
    visit_classes<std::int64_t>(p, first, [&]<class ClassOf>(const auto* indices, ClassOf) {
      p.inner == 1 ? write_slabs<Width, true, ClassOf>(p, indices, last - first, out)
                   : write_slabs<Width, false, ClassOf>(p, indices, last - first, out);
    });
  });
}

}  // namespace onehot::ONEHOT_ISA
