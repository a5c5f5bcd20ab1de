// The one operation of simd.hpp that is required, in the compiler's generic vectors.
#pragma once

#include "simd/vector.hpp"

namespace onehot::ONEHOT_ISA {

template <size_t Width>
Vector select(const Byte* classes, Byte hot, Vector on, Vector off) {
  Vector mask = Vector(load(classes) == hot);
  for (size_t width = 1; width < Width; width *= 2) {
    mask = Vector{mask[0], mask[0], mask[1], mask[1], mask[2], mask[2], mask[3], mask[3],
                  mask[4], mask[4], mask[5], mask[5], mask[6], mask[6], mask[7], mask[7]};
  }
  return off ^ (mask & (on ^ off));
}

}  // namespace onehot::ONEHOT_ISA
