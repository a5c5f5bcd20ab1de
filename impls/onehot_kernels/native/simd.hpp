// The few vector operations that the paths are written in, for the instruction set being compiled.
#pragma once

#include <cstring>
#include <initializer_list>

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

// Each instruction set provides:
//
//   select<Width>(classes, hot, on, off)
//     One vector, whose element i is on where classes[i] == hot. May read kVector classes.
//   load_windows(bytes, starts) and shuffle(windows, picks), if kWindow is not 0
//     Together one vector, whose byte i is bytes[starts[i / kWindow] + picks[i]].
//   store_matches<Width, Streaming>(to, a, b, on, off), if kWindow is not 0
//     Stores kVector elements, of which element i is on where a[i] == b[i].

#if defined(__AVX512VBMI__)

template <size_t Width>
Vector blend(__mmask64 mask, Vector on, Vector off) {
  const __m512i yes = __m512i(on), no = __m512i(off);
  if (Width == 1) return Vector(_mm512_mask_blend_epi8(mask, no, yes));
  if (Width == 2) return Vector(_mm512_mask_blend_epi16(__mmask32(mask), no, yes));
  if (Width == 4) return Vector(_mm512_mask_blend_epi32(__mmask16(mask), no, yes));
  return Vector(_mm512_mask_blend_epi64(__mmask8(mask), no, yes));
}

template <size_t Width>
Vector select(const Byte* classes, Byte hot, Vector on, Vector off) {
  if (Width == 1) return load(classes) == hot ? on : off;
  if (Width == 2) {
    return blend<2>(_mm256_cmpeq_epi8_mask(load<__m256i>(classes), _mm256_set1_epi8(hot)), on, off);
  }
  return blend<Width>(_mm_cmpeq_epi8_mask(load<__m128i>(classes), _mm_set1_epi8(hot)), on, off);
}

inline Vector load_windows(const Byte* bytes, const std::uint32_t* starts) {
  return load(bytes + starts[0]);
}

inline Vector shuffle(Vector windows, Vector picks) {
  return Vector(_mm512_maskz_permutexvar_epi8(~__mmask64{0}, __m512i(picks), __m512i(windows)));
}

template <size_t Width, bool Streaming>
void store_matches(Byte* to, Vector a, Vector b, Vector on, Vector off) {
  __mmask64 mask = _mm512_cmpeq_epi8_mask(__m512i(a), __m512i(b));
  for (size_t i = 0; i < Width; ++i, mask = _kshiftri_mask64(mask, kVector / Width)) {
    store<Streaming>(to + i * kVector, blend<Width>(mask, on, off));
  }
}

#elif defined(__AVX2__)

// The bytes of `mask` from `first` on choose between the elements of `on` and `off`. Its halves
// must be equal: a shuffle within halves is cheaper than one that crosses between them.
template <size_t Width>
Vector blend(__m256i mask, size_t first, Vector on, Vector off) {
  Vector picks;
  for (size_t i = 0; i < kVector; ++i) picks[i] = static_cast<Byte>(first + i / Width);
  return off ^ (Vector(_mm256_shuffle_epi8(mask, __m256i(picks))) & (on ^ off));
}

template <size_t Width>
Vector select(const Byte* classes, Byte hot, Vector on, Vector off) {
  if (Width == 1) return load(classes) == hot ? on : off;
  // No more is read than is needed: a load that straddles two vectors is slow.
  const Vector repeated = Vector(Width == 2   ? _mm256_broadcastsi128_si256(load<__m128i>(classes))
                                 : Width == 4 ? _mm256_set1_epi64x(load<std::int64_t>(classes))
                                              : _mm256_set1_epi32(load<std::int32_t>(classes)));
  return blend<Width>(__m256i(repeated == hot), 0, on, off);
}

inline Vector load_windows(const Byte* bytes, const std::uint32_t* starts) {
  return Vector(
      _mm256_set_m128i(load<__m128i>(bytes + starts[1]), load<__m128i>(bytes + starts[0])));
}

inline Vector shuffle(Vector windows, Vector picks) {
  return Vector(_mm256_shuffle_epi8(__m256i(windows), __m256i(picks)));
}

template <size_t Width, bool Streaming>
void store_matches(Byte* to, Vector a, Vector b, Vector on, Vector off) {
  if (Width == 1) return store<Streaming>(to, a == b ? on : off);
  const __m256i both = __m256i(a == b);
  for (__m256i half :
       {_mm256_permute4x64_epi64(both, 0x44), _mm256_permute4x64_epi64(both, 0xee)}) {
#pragma GCC unroll 4
    for (size_t i = 0; i < Width / 2; ++i, to += kVector)
      store<Streaming>(to, blend<Width>(half, i * kVector / Width, on, off));
  }
}

#else

template <size_t Width>
Vector select(const Byte* classes, Byte hot, Vector on, Vector off) {
  Vector mask = Vector(load(classes) == hot);
  for (size_t width = 1; width < Width; width *= 2) {
    mask = Vector{mask[0], mask[0], mask[1], mask[1], mask[2], mask[2], mask[3], mask[3],
                  mask[4], mask[4], mask[5], mask[5], mask[6], mask[6], mask[7], mask[7]};
  }
  return off ^ (mask & (on ^ off));
}

#endif

}  // namespace onehot::ONEHOT_ISA
