// A one-hot call, reduced to what a kernel needs.
#pragma once

#include <cstddef>
#include <cstdint>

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

// The bits of one element, repeated so that the widest vector can be loaded from any byte of it.
struct Value {
  Byte bytes[kMaxWidth + 64];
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
  bool wrap;  // Whether a negative index counts from the end.

  size_t slab() const { return depth * inner; }
  size_t elements() const { return indices.count * depth; }
  size_t bytes() const { return elements() * width; }
};

// How to spend the machine on one problem.
struct Schedule {
  size_t threads;
  size_t task_bytes;  // About how much output a thread claims at a time.
  bool streaming;     // Whether stores bypass the cache.
};

}  // namespace onehot
