// The operations of simd.hpp in AVX-512, with VBMI.
#pragma once

#include "simd/vector.hpp"

#define ONEHOT_SHUFFLES

namespace onehot::ONEHOT_ISA {

inline constexpr size_t kWindow = 64;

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

inline Vector load_window(const Byte* bytes) { return load(bytes); }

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

// Saturating each half to 16 bits keeps a class as it is, and leaves any other index out of range.
inline Vector narrow(const std::uint64_t* indices) {
  const auto sixteen = [&](size_t n) {
    const __m512i halves =
        _mm512_packs_epi32(load<__m512i>(indices + 16 * n), load<__m512i>(indices + 16 * n + 8));
    return _mm512_maskz_min_epu32(0xffff, halves, _mm512_set1_epi32(255));
  };
  const __m512i mixed = _mm512_packus_epi16(_mm512_packus_epi32(sixteen(0), sixteen(1)),
                                            _mm512_packus_epi32(sixteen(2), sixteen(3)));
  // Packing works within quarters, so quarter q has pairs q, q + 4, q + 8...
  Vector order;
  for (size_t i = 0; i < kVector; ++i)
    order[i] = static_cast<Byte>(i % 8 / 2 * 16 + i / 8 * 2 + i % 2);
  return shuffle(Vector(mixed), order);
}

}  // namespace onehot::ONEHOT_ISA
