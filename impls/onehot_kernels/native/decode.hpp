// Turns a block of indices into classes. Only this file knows index types and range rules, so the
// paths are compiled once per element width rather than once per pair of types.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

#include "simd.hpp"

namespace onehot::ONEHOT_ISA {

struct Float16 {
  std::uint16_t bits;
};
struct BFloat16 {
  std::uint16_t bits;
};

template <class Visitor>
void visit(const Indices& indices, size_t first, const Visitor& visitor) {
  const auto as = [&]<class T>(T) { visitor(static_cast<const T*>(indices.data) + first); };
  switch (indices.type) {
    case IndexType::i8: return as(std::int8_t{});
    case IndexType::i16: return as(std::int16_t{});
    case IndexType::i32: return as(std::int32_t{});
    case IndexType::i64: return as(std::int64_t{});
    case IndexType::u8: return as(std::uint8_t{});
    case IndexType::u16: return as(std::uint16_t{});
    case IndexType::u32: return as(std::uint32_t{});
    case IndexType::u64: return as(std::uint64_t{});
    case IndexType::f16: return as(Float16{});
    case IndexType::bf16: return as(BFloat16{});
    case IndexType::f32: return as(float{});
    case IndexType::f64: return as(double{});
  }
}

inline float widen(BFloat16 index) { return std::bit_cast<float>(std::uint32_t{index.bits} << 16); }

// Exact for normal numbers. Subnormals come out below 1, which is all that matters to an index.
inline float widen(Float16 index) {
  const std::uint32_t sign = index.bits & 0x8000u, magnitude = index.bits & 0x7fffu;
  const std::uint32_t rebias = magnitude >= 0x7c00u ? 255 - 31 : 127 - 15;
  return std::bit_cast<float>(sign << 16 | ((magnitude << 13) + (rebias << 23)));
}

// The class of an index, as an unsigned number; any result from the depth up means "no class".
// `wrap` is added to a negative index, and must fit in Signed. Narrow types give narrow results,
// so that more of them fit in a vector.
template <class Signed, class T>
auto class_of(T index, Signed wrap) {
  if constexpr (std::is_class_v<T>) {
    return class_of(widen(index), wrap);
  } else if constexpr (std::is_floating_point_v<T>) {
    using Whole = std::common_type_t<Signed, std::int32_t>;
    constexpr T kFar = static_cast<T>(std::numeric_limits<Whole>::max() / 2);
    return class_of(static_cast<Whole>(std::abs(index) < kFar ? index : kFar), wrap);
  } else if constexpr (std::is_signed_v<T>) {
    using Wide = std::conditional_t<(sizeof(T) > sizeof(Signed)), T, Signed>;
    return static_cast<std::make_unsigned_t<Wide>>(index < 0 ? Wide{index} + wrap : Wide{index});
  } else {
    return index;
  }
}

// A byte holds classes 0 to 254, and 255 for none.
inline constexpr size_t kMaxByteDepth = 255;

#if defined(__AVX2__) && !defined(__AVX512VBMI__)
// AVX2 has no 64-bit minimum, which the compiler builds from many instructions. Saturating each
// half to 16 bits keeps a class as it is, and leaves any other index out of range.
inline Vector narrow_64_bits(const void* indices) {
  const auto eight = [&](size_t n) {
    const auto* pair = static_cast<const Byte*>(indices) + 2 * n * kVector;
    const __m256i halves = _mm256_packs_epi32(load<__m256i>(pair), load<__m256i>(pair + kVector));
    return _mm256_min_epu32(halves, _mm256_set1_epi32(kMaxByteDepth));
  };
  const __m256i mixed = _mm256_packus_epi16(_mm256_packus_epi32(eight(0), eight(1)),
                                            _mm256_packus_epi32(eight(2), eight(3)));
  // Packing works within halves, so the low half has pairs 0, 2, 4... and the high one 1, 3, 5...
  const __m128i even = _mm256_castsi256_si128(mixed), odd = _mm256_extracti128_si256(mixed, 1);
  return Vector(_mm256_set_m128i(_mm_unpackhi_epi16(even, odd), _mm_unpacklo_epi16(even, odd)));
}
#endif

template <class T>
void narrow(const T* __restrict indices, size_t count, std::int16_t wrap,
            Byte* __restrict classes) {
  size_t done = 0;
#if defined(__AVX2__) && !defined(__AVX512VBMI__)
  if (std::is_integral_v<T> && sizeof(T) == 8 && wrap == 0) {
    for (; done + kVector <= count; done += kVector)
      store(classes + done, narrow_64_bits(indices + done));
  }
#endif
  const auto loop = [=](auto added) {
    for (size_t i = done; i < count; ++i) {
      const auto hot = class_of<std::int16_t>(indices[i], added);
      classes[i] = static_cast<Byte>(std::min<decltype(hot)>(hot, kMaxByteDepth));
    }
  };
  // Not wrapping is the common case, and a constant zero halves its work.
  wrap == 0 ? loop(std::integral_constant<std::int16_t, 0>{}) : loop(wrap);
}

// Decodes up to `count` indices into bytes, stopping at the last index.
inline void decode_bytes(const Problem& p, size_t first, size_t count, Byte* classes) {
  count = std::min(count, p.indices.count - first);
  const auto wrap = static_cast<std::int16_t>(p.wrap ? p.depth : 0);
  visit(p.indices, first, [&](const auto* indices) { narrow(indices, count, wrap, classes); });
}

// Like decode_bytes for any depth, with the classes counted from `base`.
inline void decode_band(const Problem& p, size_t first, size_t count, size_t base, Byte* classes) {
  if (p.depth <= kMaxByteDepth) return decode_bytes(p, first, count, classes);
  count = std::min(count, p.indices.count - first);
  const auto wrap = static_cast<std::int64_t>(p.wrap ? p.depth : 0);
  visit(p.indices, first, [=](const auto* indices) {
    Byte* __restrict to = classes;
    for (size_t i = 0, n = count, from = base, added = wrap; i < n; ++i) {
      const std::uint64_t hot = class_of<std::int64_t>(indices[i], added) - from;
      to[i] = static_cast<Byte>(std::min<std::uint64_t>(hot, kMaxByteDepth));
    }
  });
}

// Further than any output reaches, yet far from overflow when a position is added to it.
inline constexpr std::uint64_t kNowhere = std::uint64_t{1} << 63;

// Decodes indices into the offset of their class's line in a slab, or kNowhere.
inline void decode_offsets(const Problem& p, size_t first, size_t count, std::uint64_t* offsets) {
  visit(p.indices, first, [&](const auto* __restrict indices) {
    const size_t depth = p.depth, inner = p.inner;
    const auto wrap = static_cast<std::int64_t>(p.wrap ? depth : 0);
    std::uint64_t* __restrict to = offsets;
    for (size_t i = 0, n = count; i < n; ++i) {
      const std::uint64_t hot = class_of(indices[i], wrap);
      to[i] = hot < depth ? hot * inner : kNowhere;
    }
  });
}

inline bool all_have_a_class(const Indices& source, size_t depth, bool wraps) {
  const auto wrap = static_cast<std::int64_t>(wraps ? depth : 0);
  std::uint64_t strays = 0;
  visit(source, 0, [&](const auto* indices) {
    std::uint64_t found = 0;
    for (size_t i = 0; i < source.count; ++i) found += class_of(indices[i], wrap) >= depth;
    strays = found;
  });
  return strays == 0;
}

}  // namespace onehot::ONEHOT_ISA
