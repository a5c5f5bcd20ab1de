// A one-hot call, reduced to what a kernel needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

namespace onehot {

using Byte = std::uint8_t;
using std::size_t;

constexpr size_t round_up(size_t size, size_t step) { return (size + step - 1) / step * step; }

enum class IndexType { i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64 };

struct Indices {
  const void* data;  // Contiguous, aligned and in native byte order.
  size_t count;
  size_t width;
  IndexType type;
};

inline constexpr size_t kMaxWidth = 16;
inline constexpr size_t kCacheLine = 64;

// The bits of one element, repeated so that the widest vector can be loaded from any byte of it.
struct Value {
  Byte bytes[kMaxWidth + 64];
};

// What an index means, beyond being its own class.
struct Rules {
  bool wrap;                            // Whether a negative index counts from the end.
  std::optional<std::int64_t> ignored;  // An index that has no class, and is never refused.
};

// Indices of shape (outer, inner) give an output of shape (outer, depth, inner). A *line* is
// `inner` consecutive elements of the output, and a *slab* is `depth` consecutive lines.
struct Problem {
  Indices indices;
  Byte* out;  // Contiguous and not empty; any alignment.
  size_t depth;
  size_t inner;
  size_t width;  // Of an element: 1, 2, 4, 8 or 16 bytes. Its type never matters.
  Value on;
  Value off;
  Rules rules;
  bool out_is_new = false;  // Whether `out` is pages of zeros that nothing has touched yet.

  size_t slab() const { return depth * inner; }
  size_t elements() const { return indices.count * depth; }
  size_t bytes() const { return elements() * width; }

  // Whether most cache lines of the output are all zeros.
  bool is_sparse() const {
    constexpr Byte kZeros[kMaxWidth] = {};
    return depth * width >= 2 * kCacheLine && std::memcmp(off.bytes, kZeros, kMaxWidth) == 0;
  }

  bool ignores_a_class() const {
    const auto limit = static_cast<std::int64_t>(depth);
    return rules.ignored && *rules.ignored >= (rules.wrap ? -limit : 0) && *rules.ignored < limit;
  }
  bool has_plain_rules() const { return !rules.wrap && !ignores_a_class(); }
};

// How to spend the machine on one problem.
struct Schedule {
  size_t threads;
  size_t task_bytes;       // About how much output a thread claims at a time.
  bool streaming = false;  // Whether stores bypass the cache.
};

}  // namespace onehot
