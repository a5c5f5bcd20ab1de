// Fills memory with one value.
#pragma once

#include "simd.hpp"

namespace onehot::ONEHOT_ISA {

// `to` and `bytes` must be aligned to a vector.
template <bool Streaming>
void fill_aligned(Byte* to, size_t bytes, Vector value) {
#pragma GCC unroll 4
  for (size_t i = 0; i < bytes; i += kVector) store<Streaming>(to + i, value);
}

// `to` is the start of an element, at any address.
template <bool Streaming>
void fill(Byte* to, size_t bytes, const Value& value) {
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

// As `fill`, for at least a vector of elements that have at most 8 bytes.
inline void fill_by_string(Byte* to, size_t bytes, const Value& value) {
#ifdef __x86_64__
  const size_t head = bytes_to_alignment(to);
  store(to, load(value.bytes));
  store(to + bytes - kVector, load(value.bytes));
  const auto word = load<std::uint64_t>(value.bytes + head % kMaxWidth);
  Byte* body = to + head;
  size_t words = (bytes - head) / sizeof word;
  asm volatile("rep stosq" : "+D"(body), "+c"(words) : "a"(word) : "memory");
#else
  fill<false>(to, bytes, value);
#endif
}

}  // namespace onehot::ONEHOT_ISA
