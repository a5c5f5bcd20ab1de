// The yardstick for the paths: read the indices and fill the output, and do nothing else.
#pragma once

#include <algorithm>

#include "fill.hpp"
#include "isa.hpp"
#include "threads.hpp"

namespace onehot::ONEHOT_ISA {

inline void read_through(const Byte* from, size_t bytes) {
  Vector seen{};
  size_t i = 0;
#pragma GCC unroll 4
  for (; i + kVector <= bytes; i += kVector) seen |= load(from + i);
  Byte rest = 0;
  for (; i < bytes; ++i) rest |= from[i];
  asm volatile("" : : "m"(seen), "r"(rest));
}

inline void fill_by(Fill way, Byte* to, size_t bytes, Byte byte) {
  Value value;
  std::memset(value.bytes, byte, sizeof value.bytes);
  asm("" : "+m"(value));  // Or the compiler replaces the vector loop with memset.
  switch (way) {
    case Fill::vector: return fill<false>(to, bytes, value);
    case Fill::streaming: fill<true>(to, bytes, value); return fence();
    case Fill::string:
#ifdef __x86_64__
      asm volatile("rep stosb" : "+D"(to), "+c"(bytes) : "a"(byte) : "memory");
      return;
#endif
    case Fill::memset: std::memset(to, byte, bytes);
  }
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
    read_through(static_cast<const Byte*>(indices.data) + first, matching_index_byte(end) - first);
    fill_by(way, out + begin, end - begin, byte);
  });
}

}  // namespace onehot::ONEHOT_ISA
