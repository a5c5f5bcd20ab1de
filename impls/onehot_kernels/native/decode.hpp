// Turns a block of indices into classes. Only this file knows index types and range rules, so the
// paths are compiled once per element width rather than once per pair of types.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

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

// An index as an integer. NaN, and a float that is too far from zero, become a large one. Narrow
// types give narrow results, so that more of them fit in a vector.
template <class Signed, class T>
auto as_integer(T index) {
  if constexpr (std::is_class_v<T>) {
    return as_integer<Signed>(widen(index));
  } else if constexpr (std::is_floating_point_v<T>) {
    using Whole = std::common_type_t<Signed, std::int32_t>;
    constexpr T kFar = static_cast<T>(std::numeric_limits<Whole>::max() / 2);
    return static_cast<Whole>(std::abs(index) < kFar ? index : kFar);
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<std::conditional_t<(sizeof(T) > sizeof(Signed)), T, Signed>>(index);
  } else {
    return static_cast<std::conditional_t<(sizeof(T) < sizeof(Signed)), Signed, T>>(index);
  }
}

// Gives an index's class under the plain rules. It is unsigned, and any result from the depth up
// means "no class". The depth must fit in Signed.
template <class Signed>
struct PlainClass {
  explicit PlainClass(const Problem&) {}

  auto operator()(auto index) const {
    using Class = std::make_unsigned_t<decltype(as_integer<Signed>(index))>;
    return static_cast<Class>(as_integer<Signed>(index));
  }
};

// The same under any rules.
template <class Signed>
struct RuledClass {
  explicit RuledClass(const Problem& p)
      : depth(static_cast<Signed>(p.depth)),
        wrap(p.rules.wrap ? depth : Signed{0}),
        ignored(p.ignores_a_class() ? static_cast<Signed>(*p.rules.ignored) : depth) {}

  auto operator()(auto index) const {
    using Class = std::make_unsigned_t<decltype(as_integer<Signed>(index))>;
    const auto whole = as_integer<Signed>(index);
    const Class hot = static_cast<Class>(whole) + (std::cmp_less(whole, 0) ? wrap : 0);
    return std::cmp_equal(whole, ignored) ? static_cast<Class>(depth) : hot;
  }

  Signed depth, wrap, ignored;
};

// Calls visitor(indices, class_of) with the typed indices from `first` on.
template <class Signed, class Visitor>
void visit_classes(const Problem& p, size_t first, const Visitor& visitor) {
  visit(p.indices, first, [&](const auto* indices) {
    p.has_plain_rules() ? visitor(indices, PlainClass<Signed>(p))
                        : visitor(indices, RuledClass<Signed>(p));
  });
}

// A byte holds classes 0 to 254, and 255 for none.
inline constexpr size_t kMaxByteDepth = 255;

template <class Index, class ClassOf>
void decode_bytes(const Problem& p, size_t first, size_t count, Byte* __restrict classes) {
  const Index* __restrict indices = static_cast<const Index*>(p.indices.data) + first;
  const ClassOf class_of(p);
  count = std::min(count, p.indices.count - first);
  size_t i = 0;
#ifdef ONEHOT_SHUFFLES
  if constexpr (std::is_integral_v<Index> && std::is_empty_v<ClassOf>) {
    const auto* bits = reinterpret_cast<const std::make_unsigned_t<Index>*>(indices);
    if constexpr (requires { narrow(bits); }) {
      for (; i + kVector <= count; i += kVector) store(classes + i, narrow(bits + i));
    }
  }
#endif
  for (; i < count; ++i) {
    const auto hot = class_of(indices[i]);
    classes[i] = static_cast<Byte>(std::min<decltype(hot)>(hot, kMaxByteDepth));
  }
}

// Decodes up to `count` indices into bytes, stopping at the last index.
using ByteDecoder = void (*)(const Problem&, size_t first, size_t count, Byte* classes);

inline ByteDecoder byte_decoder(const Problem& p) {
  ByteDecoder decoder = nullptr;
  visit_classes<std::int16_t>(p, 0, [&]<class Index, class ClassOf>(const Index*, ClassOf) {
    decoder = decode_bytes<Index, ClassOf>;
  });
  return decoder;
}

// Like a ByteDecoder for any depth, with the classes counted from `base`.
inline void decode_band(const Problem& p, size_t first, size_t count, size_t base, Byte* classes) {
  if (p.depth <= kMaxByteDepth) return byte_decoder(p)(p, first, count, classes);
  count = std::min(count, p.indices.count - first);
  visit_classes<std::int64_t>(p, first, [=](const auto* __restrict indices, auto class_of) {
    Byte* __restrict to = classes;
    for (size_t i = 0, n = count, from = base; i < n; ++i)
      to[i] =
          static_cast<Byte>(std::min<std::uint64_t>(class_of(indices[i]) - from, kMaxByteDepth));
  });
}

// Further than any output reaches, yet far from overflow when a position is added to it.
inline constexpr std::uint64_t kNowhere = std::uint64_t{1} << 63;

// Decodes indices into the offset of their class's line in a slab, or kNowhere.
inline void decode_offsets(const Problem& p, size_t first, size_t count, std::uint64_t* offsets) {
  visit_classes<std::int64_t>(p, first, [&](const auto* __restrict indices, auto class_of) {
    const size_t depth = p.depth, inner = p.inner;
    std::uint64_t* __restrict to = offsets;
    for (size_t i = 0, n = count; i < n; ++i) {
      const std::uint64_t hot = class_of(indices[i]);
      to[i] = hot < depth ? hot * inner : kNowhere;
    }
  });
}

inline bool all_are_valid(const Indices& source, size_t depth, Rules rules) {
  const auto limit = static_cast<std::int64_t>(depth), lowest = rules.wrap ? -limit : 0;
  const std::int64_t excused = rules.ignored.value_or(0);  // 0 has a class anyway.
  std::uint64_t strays = 0;
  visit(source, 0, [&](const auto* indices) {
    std::uint64_t found = 0;
    for (size_t i = 0; i < source.count; ++i) {
      const auto whole = as_integer<std::int64_t>(indices[i]);
      const bool has_class = std::cmp_greater_equal(whole, lowest) & std::cmp_less(whole, limit);
      found += !has_class & !std::cmp_equal(whole, excused);
    }
    strays = found;
  });
  return strays == 0;
}

}  // namespace onehot::ONEHOT_ISA
