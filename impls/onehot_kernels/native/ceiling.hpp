// The yardstick for the paths: read the indices and fill the output, and do nothing else. Whatever
// a path gains by the way in which it uses memory, one of these fills must gain too.
#pragma once

#include <algorithm>

#include "fill.hpp"
#include "isa.hpp"
#include "threads.hpp"

namespace onehot::ONEHOT_ISA {

// One byte brings its whole line to the core.
inline void read_lines(const Byte* from, size_t bytes) {
#pragma GCC unroll 4
  for (size_t i = 0; i < bytes; i += kCacheLine) asm volatile("" : : "r"(from[i]));
}

// Spreads the reading over the fill, so that the two wait for memory at the same time. Cached
// stores go to several stripes side by side, for each of which the processor fetches lines ahead.
template <bool Streaming, size_t Stripes>
void fill_while_reading(const Byte* from, size_t from_bytes, Byte* to, size_t bytes,
                        const Value& value) {
  constexpr size_t kPiece = 8 * kStride, kAhead = 4 << 10;
  const size_t head = std::min(bytes_to_alignment(to), bytes), pieces = (bytes - head) / kPiece;
  const size_t share = from_bytes / std::max<size_t>(pieces, 1), filled = head + pieces * kPiece;
  const size_t stripe = pieces * kPiece / Stripes;
  const Vector vector = load(value.bytes);
  fill<false>(to, head, value);
  size_t read = 0;
  for (size_t piece = 0; piece < pieces; ++piece) {
    for (; read < (piece + 1) * share; read += kCacheLine) {
      prefetch(from, read + kAhead);
      read_lines(from + read, 1);
    }
    Byte* const first = to + head + piece * (kPiece / Stripes);
#pragma GCC unroll 8
    for (size_t i = 0; i < kPiece / kStride; ++i) {
      Byte* const stripe_piece = pinned(first + i % Stripes * stripe);
      fill_aligned<Streaming>(stripe_piece + i / Stripes * kStride, kStride, vector);
    }
  }
  if (read < from_bytes) read_lines(from + read, from_bytes - read);
  fill<Streaming>(to + filled, bytes - filled, value);
  if (Streaming) fence();
}

inline void fill_by(Fill way, const Byte* from, size_t from_bytes, Byte* to, size_t bytes,
                    Byte byte) {
  Value value;
  std::memset(value.bytes, byte, sizeof value.bytes);
  asm("" : "+m"(value));  // Or the compiler replaces the vector loop with memset.
  const auto spread = way == Fill::streaming      ? fill_while_reading<true, 1>
                      : way == Fill::two_stripes  ? fill_while_reading<false, 2>
                      : way == Fill::four_stripes ? fill_while_reading<false, 4>
                                                  : nullptr;
  if (spread) return spread(from, from_bytes, to, bytes, value);

  read_lines(from, from_bytes);
  if (way == Fill::vector) return fill<false>(to, bytes, value);
#ifdef __x86_64__
  if (way == Fill::string) {
    asm volatile("rep stosb" : "+D"(to), "+c"(bytes) : "a"(byte) : "memory");
    return;
  }
#endif
  std::memset(to, byte, bytes);
}

inline void ceiling(const Indices& indices, Byte* out, size_t bytes, Fill way, Byte byte,
                    const Schedule& schedule) {
  const size_t index_bytes = indices.count * indices.width;
  const auto matching_index_byte = [&](size_t position) {
    if (position == bytes) return index_bytes;
    return static_cast<size_t>(double(position) / double(bytes) * double(index_bytes));
  };
  const size_t grain = schedule.task_bytes / kVector * kVector;
  parallel_for(bytes, grain, schedule.threads, [&](size_t begin, size_t end) {
    const size_t first = matching_index_byte(begin);
    fill_by(way, static_cast<const Byte*>(indices.data) + first, matching_index_byte(end) - first,
            out + begin, end - begin, byte);
  });
}

}  // namespace onehot::ONEHOT_ISA
