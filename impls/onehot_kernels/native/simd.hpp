// The few vector operations that the paths are written in, for the instruction set being compiled.
#pragma once

#include <cstring>
#include <type_traits>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "problem.hpp"

namespace onehot::ONEHOT_ISA {

// kWindow is how many bytes one shuffle can choose from, or 0 where there is no byte shuffle.
#if defined(__AVX512VBMI__)
inline constexpr size_t kVector = 64, kWindow = 64;
#elif defined(__AVX2__)
inline constexpr size_t kVector = 32, kWindow = 16;
#else
inline constexpr size_t kVector = 16, kWindow = 0;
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

template <bool Streaming>
void fence() {
#ifdef __SSE2__
  if (Streaming) _mm_sfence();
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

// Element i of the result is on where classes[i] == hot. May read up to kVector classes.
template <size_t Width>
Vector select(const Byte* classes, Byte hot, Vector on, Vector off) {
  if constexpr (Width == 1) return load(classes) == hot ? on : off;
#if defined(__AVX512VBMI__)
  const __m512i yes = __m512i(on), no = __m512i(off);
  if constexpr (Width == 2) {
    const __mmask32 mask = _mm256_cmpeq_epi8_mask(load<__m256i>(classes), _mm256_set1_epi8(hot));
    return Vector(_mm512_mask_blend_epi16(mask, no, yes));
  }
  const __mmask16 mask = _mm_cmpeq_epi8_mask(load<__m128i>(classes), _mm_set1_epi8(hot));
  if constexpr (Width == 4) return Vector(_mm512_mask_blend_epi32(mask, no, yes));
  return Vector(_mm512_mask_blend_epi64(static_cast<__mmask8>(mask), no, yes));
#elif defined(__AVX2__)
  const __m128i equal = _mm_cmpeq_epi8(load<__m128i>(classes), _mm_set1_epi8(hot));
  const __m256i mask = Width == 2   ? _mm256_cvtepi8_epi16(equal)
                       : Width == 4 ? _mm256_cvtepi8_epi32(equal)
                                    : _mm256_cvtepi8_epi64(equal);
  return Vector(_mm256_blendv_epi8(__m256i(off), __m256i(on), mask));
#else
  Vector mask = Vector(load(classes) == hot);
  for (size_t width = 1; width < Width; width *= 2) {
    mask = Vector{mask[0], mask[0], mask[1], mask[1], mask[2], mask[2], mask[3], mask[3],
                  mask[4], mask[4], mask[5], mask[5], mask[6], mask[6], mask[7], mask[7]};
  }
  return (on & mask) | (off & ~mask);
#endif
}

#if defined(__AVX512VBMI__)
// Byte i of the result is bytes[windows[i / kWindow] + picks[i]].
inline Vector shuffle(const Byte* bytes, const std::uint32_t* windows, Vector picks) {
  const __m512i window = load<__m512i>(bytes + windows[0]);
  return Vector(_mm512_maskz_permutexvar_epi8(~__mmask64{0}, __m512i(picks), window));
}
#elif defined(__AVX2__)
inline Vector shuffle(const Byte* bytes, const std::uint32_t* windows, Vector picks) {
  const __m128i low = load<__m128i>(bytes + windows[0]), high = load<__m128i>(bytes + windows[1]);
  return Vector(_mm256_shuffle_epi8(_mm256_set_m128i(high, low), __m256i(picks)));
}
#endif

}  // namespace onehot::ONEHOT_ISA
