// Fills memory with one value.
#pragma once

#include "simd.hpp"

namespace onehot::ONEHOT_ISA {

// How much output the innermost loops write at a time.
inline constexpr size_t kStride = 2 * kCacheLine;

// `to` and `bytes` must be aligned to a vector.
template <bool Streaming>
void fill_aligned(Byte* to, size_t bytes, Vector value) {
#pragma GCC unroll 8
  for (size_t i = 0; i < bytes; i += kVector) store<Streaming>(to + i, value);
}

// `to` is the start of an element, at any address.
template <bool Streaming>
[[gnu::noinline]] void fill(Byte* to, size_t bytes, const Value& value) {
  if (bytes < kVector) {
    std::memcpy(to, value.bytes, bytes);
    return;
  }
  const size_t head = bytes_to_alignment(to);
  const size_t body = (bytes - head) / kVector * kVector;
  const Vector whole = load(value.bytes);
  // The aligned vectors may start in the middle of an element.
  const Vector rotated = load(value.bytes + head % kMaxWidth);
  if (head != 0) store(to, whole);
  fill_aligned<Streaming>(to + head, body, rotated);
  if (head + body != bytes) store(to + bytes - kVector, whole);
}

}  // namespace onehot::ONEHOT_ISA
