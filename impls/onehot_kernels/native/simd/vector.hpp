// A vector of bytes, as wide as the instruction set that is being compiled.
#pragma once

#include <cstring>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "problem.hpp"

namespace onehot::ONEHOT_ISA {

#if defined(__AVX512VBMI__)
inline constexpr size_t kVector = 64;
#elif defined(__AVX2__)
inline constexpr size_t kVector = 32;
#else
inline constexpr size_t kVector = 16;
#endif

using Vector = Byte __attribute__((vector_size(kVector)));

template <class T = Vector>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

// A streaming store needs an aligned address, and a fence() before another thread reads it.
template <bool Streaming = false>
void store(Byte* to, Vector value) {
#if defined(__AVX512VBMI__)
  if (Streaming) return _mm512_stream_si512(reinterpret_cast<__m512i*>(to), __m512i(value));
#elif defined(__AVX2__)
  if (Streaming) return _mm256_stream_si256(reinterpret_cast<__m256i*>(to), __m256i(value));
#elif defined(__SSE2__)
  if (Streaming) return _mm_stream_si128(reinterpret_cast<__m128i*>(to), __m128i(value));
#endif
  std::memcpy(to, &value, sizeof value);
}

// Keeps an address in one register. Left to itself, the compiler works out each address near it
// before the loop and reloads them all from the stack, and every load holds up the stores.
template <class Address>
Address pinned(Address address) {
  asm("" : "+r"(address));
  return address;
}

// Asks for the cache lines of `bytes` bytes that lie `ahead` of an address. They need not exist.
inline void prefetch(const void* address, size_t ahead, size_t bytes = kCacheLine) {
  const auto first = reinterpret_cast<std::uintptr_t>(address) + ahead;
#pragma GCC unroll 4
  for (size_t i = 0; i < bytes; i += kCacheLine)
    __builtin_prefetch(reinterpret_cast<const void*>(first + i));
}

inline void fence() {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

inline size_t bytes_to_alignment(const Byte* address) {
  return -reinterpret_cast<std::uintptr_t>(address) % kVector;
}

// The first `bytes` bytes of `first`, and the rest of `second`.
inline Vector splice(Vector first, Vector second, size_t bytes) {
  Vector lane;
  for (size_t i = 0; i < kVector; ++i) lane[i] = static_cast<Byte>(i);
  return lane < static_cast<Byte>(bytes) ? first : second;
}

}  // namespace onehot::ONEHOT_ISA
