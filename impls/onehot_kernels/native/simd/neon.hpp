// The operations of simd.hpp in 64-bit Arm's NEON.
#pragma once

#include <arm_neon.h>

#include "simd/vector.hpp"

#define ONEHOT_SHUFFLES

namespace onehot::ONEHOT_ISA {

inline constexpr size_t kWindow = 16;

inline Vector load_window(const Byte* bytes) { return load(bytes); }

inline Vector load_windows(const Byte* bytes, const std::uint32_t* starts) {
  return load(bytes + starts[0]);
}

inline Vector shuffle(Vector windows, Vector picks) {
  return Vector(vqtbl1q_u8(uint8x16_t(windows), uint8x16_t(picks)));
}

// The bytes of `mask` from `first` on choose between the elements of `on` and `off`.
template <size_t Width>
Vector blend(Vector mask, size_t first, Vector on, Vector off) {
  Vector picks;
  for (size_t i = 0; i < kVector; ++i) picks[i] = static_cast<Byte>(first + i / Width);
  const Vector wide = Width == 1 ? mask : shuffle(mask, picks);
  return Vector(vbslq_u8(uint8x16_t(wide), uint8x16_t(on), uint8x16_t(off)));
}

template <size_t Width>
Vector select(const Byte* classes, Byte hot, Vector on, Vector off) {
  return blend<Width>(Vector(load(classes) == hot), 0, on, off);
}

template <size_t Width, bool Streaming>
void store_matches(Byte* to, Vector a, Vector b, Vector on, Vector off) {
  const Vector mask = Vector(a == b);
#pragma GCC unroll 8
  for (size_t i = 0; i < Width; ++i)
    store<Streaming>(to + i * kVector, blend<Width>(mask, i * kVector / Width, on, off));
}

inline Vector narrow(const std::uint64_t* indices) {
  const auto four = [&](size_t n) {
    return vqmovn_high_u64(vqmovn_u64(vld1q_u64(indices + 4 * n)), vld1q_u64(indices + 4 * n + 2));
  };
  const auto eight = [&](size_t n) {
    return vqmovn_high_u32(vqmovn_u32(four(2 * n)), four(2 * n + 1));
  };
  return Vector(vqmovn_high_u16(vqmovn_u16(eight(0)), eight(1)));
}

}  // namespace onehot::ONEHOT_ISA
