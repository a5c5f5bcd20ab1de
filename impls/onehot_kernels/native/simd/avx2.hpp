// The operations of simd.hpp in AVX2.
#pragma once

#include <initializer_list>

#include "simd/vector.hpp"

#define ONEHOT_SHUFFLES

namespace onehot::ONEHOT_ISA {

inline constexpr size_t kWindow = 16;

// The bytes of `mask` from `first` on choose between the elements of `on` and `off`. Its halves
// must be equal: a shuffle within halves is cheaper than one that crosses between them.
template <size_t Width>
Vector blend(__m256i mask, size_t first, Vector on, Vector off) {
  Vector picks;
  for (size_t i = 0; i < kVector; ++i) picks[i] = static_cast<Byte>(first + i / Width);
  const __m256i wide = _mm256_shuffle_epi8(mask, __m256i(picks));
  return Vector(_mm256_blendv_epi8(__m256i(off), __m256i(on), wide));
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

inline Vector load_window(const Byte* bytes) {
  return Vector(_mm256_broadcastsi128_si256(load<__m128i>(bytes)));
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
       {_mm256_permute2x128_si256(both, both, 0x00), _mm256_permute2x128_si256(both, both, 0x11)}) {
#pragma GCC unroll 4
    for (size_t i = 0; i < Width / 2; ++i, to += kVector)
      store<Streaming>(to, blend<Width>(half, i * kVector / Width, on, off));
  }
}

// Saturating each half to 16 bits keeps a class as it is, and leaves any other index out of range.
inline Vector narrow(const std::uint64_t* indices) {
  const auto eight = [&](size_t n) {
    const __m256i halves =
        _mm256_packs_epi32(load<__m256i>(indices + 8 * n), load<__m256i>(indices + 8 * n + 4));
    return _mm256_min_epu32(halves, _mm256_set1_epi32(255));
  };
  const __m256i mixed = _mm256_packus_epi16(_mm256_packus_epi32(eight(0), eight(1)),
                                            _mm256_packus_epi32(eight(2), eight(3)));
  // Packing works within halves, so the low half has pairs 0, 2, 4... and the high one 1, 3, 5...
  const __m128i even = _mm256_castsi256_si128(mixed), odd = _mm256_extracti128_si256(mixed, 1);
  return Vector(_mm256_set_m128i(_mm_unpackhi_epi16(even, odd), _mm_unpacklo_epi16(even, odd)));
}

inline Vector narrow(const std::uint32_t* indices) {
  const auto eight = [&](size_t n) {
    return _mm256_min_epu32(load<__m256i>(indices + 8 * n), _mm256_set1_epi32(255));
  };
  const __m256i mixed = _mm256_packus_epi16(_mm256_packus_epi32(eight(0), eight(1)),
                                            _mm256_packus_epi32(eight(2), eight(3)));
  return Vector(_mm256_permutevar8x32_epi32(mixed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

}  // namespace onehot::ONEHOT_ISA
