// The operations of simd.hpp that are required, in the compiler's generic vectors.
#pragma once

#include "simd/vector.hpp"

namespace onehot::ONEHOT_ISA {

// Each byte of one half of `mask`, twice.
template <size_t First>
Vector doubled(Vector mask) {
  const auto at = [&](size_t i) { return mask[First + i]; };
  return Vector{at(0), at(0), at(1), at(1), at(2), at(2), at(3), at(3),
                at(4), at(4), at(5), at(5), at(6), at(6), at(7), at(7)};
}

template <size_t Width>
Vector select(const Byte* classes, Byte hot, Vector on, Vector off) {
  Vector mask = Vector(load(classes) == hot);
  for (size_t width = 1; width < Width; width *= 2) mask = doubled<0>(mask);
  return off ^ (mask & (on ^ off));
}

template <size_t Width, bool Streaming>
void store_blends(Byte* to, Vector mask, Vector on, Vector off) {
  if constexpr (Width == 1) {
    store<Streaming>(to, off ^ (mask & (on ^ off)));
  } else {
    store_blends<Width / 2, Streaming>(to, doubled<0>(mask), on, off);
    store_blends<Width / 2, Streaming>(to + Width / 2 * kVector, doubled<8>(mask), on, off);
  }
}

template <size_t Width, bool Streaming>
void store_matches(Byte* to, Vector a, Vector b, Vector on, Vector off) {
  store_blends<Width, Streaming>(to, Vector(a == b), on, off);
}

}  // namespace onehot::ONEHOT_ISA
