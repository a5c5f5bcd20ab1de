// The scatter path: fill a tile with the off value, then store the on values while it is still in
// the nearest cache. It can write any range of any problem, so it also does the other paths' edges.
#pragma once

#include "decode.hpp"
#include "fill.hpp"
#include "threads.hpp"

namespace onehot::ONEHOT_ISA {

inline constexpr size_t kTileBytes = 16 << 10;

// Stores `value` at each hot element in [begin, end). Element `begin` is at `tile`.
template <size_t Width>
void mark(const Problem& p, size_t begin, size_t end, Byte* tile, const Value& value) {
  struct Element { Byte bytes[Width]; };
  const auto element = load<Element>(value.bytes);
  const size_t inner = p.inner, slab = p.slab(), size = end - begin;

  // A miss goes to a spare element: a branch would mispredict on randomly ignored labels.
  Element spare;
  const auto put = [&](std::uint64_t position) {
    auto address = reinterpret_cast<std::uintptr_t>(tile) + position * Width;
    asm("" : "+r"(address));  // Keeps the compiler from turning the choice back into a branch.
    address = position < size ? address : reinterpret_cast<std::uintptr_t>(&spare);
    std::memcpy(reinterpret_cast<void*>(address), &element, Width);
  };

  constexpr size_t kBlock = 256;
  std::uint64_t offsets[kBlock];
  const size_t first_slab = begin / slab, last = ((end - 1) / slab + 1) * inner;
  std::uint64_t origin = first_slab * slab - begin;  // Of the current slab; may wrap below zero.
  size_t column = 0;
  for (size_t first = first_slab * inner; first < last; first += kBlock) {
    const size_t count = std::min(kBlock, last - first);
    decode_offsets(p.indices, first, count, p.depth, p.wrap, inner, offsets);
    if (inner == 1) {
#pragma GCC unroll 4
      for (size_t i = 0; i < count; ++i, origin += slab) put(origin + offsets[i]);
      continue;
    }
    for (size_t i = 0; i < count; ++i) {
      put(origin + column + offsets[i]);
      if (++column == inner) column = 0, origin += slab;
    }
  }
}

template <size_t Width, bool Streaming = false>
void scatter_in_place(const Problem& p, size_t begin, size_t end) {
  if (begin == end) return;
  Byte* tile = p.out + begin * Width;
  fill<Streaming>(tile, (end - begin) * Width, p.off);
  fence<Streaming>();
  mark<Width>(p, begin, end, tile, p.on);
}

// Writes the elements before `begin` and from `end` on, which a vector path has left out.
template <size_t Width>
void scatter_edges(const Problem& p, size_t begin, size_t end) {
  scatter_in_place<Width>(p, 0, begin);
  scatter_in_place<Width>(p, end, p.elements());
}

// Builds each tile on the stack and streams it out, since marking a line that has been streamed
// would fetch it back from memory. The range is whole, aligned vectors.
template <size_t Width>
void scatter_staged(const Problem& p, size_t begin, size_t end) {
  alignas(kVector) Byte tile[kTileBytes];
  fill<false>(tile, kTileBytes, p.off);
  for (size_t stop; begin < end; begin = stop) {
    stop = std::min(begin + kTileBytes / Width, end);
    Byte* out = p.out + begin * Width;
    mark<Width>(p, begin, stop, tile, p.on);
#pragma GCC unroll 4
    for (size_t i = 0; i < (stop - begin) * Width; i += kVector) store<true>(out + i, load(tile + i));
    mark<Width>(p, begin, stop, tile, p.off);
  }
  fence<true>();
}

template <size_t Width, bool Streaming>
void scatter(const Problem& p, const Schedule& schedule) {
  constexpr size_t kLanes = kVector / Width;
  constexpr size_t kTile = kTileBytes / Width;
  const size_t elements = p.elements();
  if (elements <= kTile) return scatter_in_place<Width>(p, 0, elements);

  // A tile reads every index of each slab that it touches, so long lines need tiles that are many
  // lines long. Those no longer stay in the cache, but there is only one hot element in `depth`.
  constexpr size_t kTileBytesPerIndex = 64;
  if (p.inner * kTileBytesPerIndex > kTileBytes) {
    const size_t share = (elements + schedule.threads - 1) / schedule.threads;
    const size_t tile = std::min(p.slab(), share);
    return parallel_for(elements, tile, schedule.threads, [&](size_t begin, size_t end) {
      for (; begin < end; begin += tile) {
        scatter_in_place<Width, Streaming>(p, begin, std::min(begin + tile, end));
      }
    });
  }

  const bool aligned = bytes_to_alignment(p.out) % Width == 0;
  const size_t head = aligned ? bytes_to_alignment(p.out) / Width : 0;
  const size_t body = (elements - head) / kLanes * kLanes;
  const size_t grain = schedule.task_bytes / kTileBytes * kTile;
  parallel_for(body, grain, schedule.threads, [&](size_t begin, size_t end) {
    if (Streaming && aligned) return scatter_staged<Width>(p, head + begin, head + end);
    for (; begin < end; begin += kTile) {
      scatter_in_place<Width>(p, head + begin, head + std::min(begin + kTile, end));
    }
  });
  scatter_edges<Width>(p, head, head + body);
}

}  // namespace onehot::ONEHOT_ISA
