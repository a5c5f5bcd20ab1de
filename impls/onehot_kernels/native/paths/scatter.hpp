// The scatter path: fill a tile with the off value, then store the on values while it is still in
// the nearest cache. It can write any range of any problem, so it also does the pattern's edges.
#pragma once

#include "decode.hpp"
#include "fill.hpp"
#include "tasks.hpp"

namespace onehot::ONEHOT_ISA {

inline constexpr size_t kTileBytes = 16 << 10;

template <size_t Width>
struct Element {
  Byte bytes[Width];
};

// Where speculative store bypass is off, as in many virtual machines, a load waits for the address
// of every earlier store. Loading a group of addresses first pays that wait only once.
template <size_t Count, size_t Width>
void store_group(const std::uint64_t* addresses, Element<Width> element) {
  std::uint64_t group[Count];
#pragma GCC unroll 8
  for (size_t k = 0; k < Count; ++k) asm("" : "=r"(group[k]) : "0"(addresses[k]));
#pragma GCC unroll 8
  for (const std::uint64_t to : group) std::memcpy(reinterpret_cast<void*>(to), &element, Width);
}

// Stores `value` at each hot element in [begin, end). Element `begin` is at `tile`.
template <size_t Width>
void mark(const Problem& p, size_t begin, size_t end, Byte* tile, const Value& value) {
  constexpr size_t kBlock = 256, kGroup = 8;
  const auto element = load<Element<Width>>(value.bytes);
  const size_t inner = p.inner, slab = p.slab(), size = end - begin;

  // A miss goes to a spare element: a branch would mispredict on randomly ignored labels.
  Element<Width> spare;
  const auto hit = reinterpret_cast<std::uintptr_t>(tile);
  const auto miss = reinterpret_cast<std::uintptr_t>(&spare);
  const auto address_of = [=](std::uint64_t at) { return at < size ? hit + at * Width : miss; };

  alignas(kVector) std::uint64_t targets[kBlock];
  const size_t first_slab = begin / slab, last = ((end - 1) / slab + 1) * inner;
  std::uint64_t origin = first_slab * slab - begin;  // Of the current slab; may wrap below zero.
  size_t column = 0;
  for (size_t first = first_slab * inner; first < last; first += kBlock) {
    const size_t count = std::min(kBlock, last - first);
    decode_offsets(p, first, count, targets);
    if (inner == 1) {
      for (size_t i = 0; i < count; ++i, origin += slab)
        targets[i] = address_of(origin + targets[i]);
    } else {
      for (size_t i = 0; i < count;) {
        const size_t stop = std::min(count, i + inner - column);
        for (; i < stop; ++i, ++column) targets[i] = address_of(origin + column + targets[i]);
        if (column == inner) column = 0, origin += slab;
      }
    }

    size_t i = 0;
    for (; i + kGroup <= count; i += kGroup) store_group<kGroup>(targets + i, element);
    for (; i < count; ++i) store_group<1>(targets + i, element);
  }
}

template <size_t Width>
void scatter_in_place(const Problem& p, size_t begin, size_t end) {
  if (begin == end) return;
  Byte* tile = p.out + begin * Width;
  fill<false>(tile, (end - begin) * Width, p.off);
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
    for (size_t i = 0; i < (stop - begin) * Width; i += kVector)
      store<true>(out + i, load(tile + i));
    mark<Width>(p, begin, stop, tile, p.off);
  }
}

// A tile reads every index of each slab that it touches, so with long lines a tile is a whole slab,
// or a thread's share of the output. It may then have left the cache before it is marked.
template <size_t Width>
void scatter_by_slab(const Problem& p, const Schedule& schedule) {
  const size_t tile = std::min(p.slab(), p.elements() / schedule.threads + 1);
  const size_t grain = round_up(schedule.task_bytes / Width, tile);
  parallel_for(p.elements(), grain, schedule.threads, [&](size_t begin, size_t end) {
    for (; begin < end; begin += tile)
      scatter_in_place<Width>(p, begin, std::min(begin + tile, end));
  });
}

// The system clears a new page when it is first touched, which is all the filling that zeros need.
template <size_t Width>
void scatter_on_zeros(const Problem& p, const Schedule& schedule) {
  const size_t grain = 2 * schedule.task_bytes / Width;  // Up to a huge page.
  parallel_for(p.elements(), grain, schedule.threads, [&](size_t begin, size_t end) {
    mark<Width>(p, begin, end, p.out + begin * Width, p.on);
  });
}

template <size_t Width>
void scatter(const Problem& p, const Schedule& schedule) {
  constexpr size_t kLanes = kVector / Width, kTile = kTileBytes / Width;
  constexpr size_t kLongLine = 512;
  const size_t elements = p.elements();
  if (elements <= kTile) return scatter_in_place<Width>(p, 0, elements);
  if (p.inner >= kLongLine) return scatter_by_slab<Width>(p, schedule);

  const bool aligned = bytes_to_alignment(p.out) % Width == 0;
  const size_t head = aligned ? bytes_to_alignment(p.out) / Width : 0;
  const size_t body = (elements - head) / kLanes * kLanes;
  const size_t grain = round_up(schedule.task_bytes / Width, kTile);
  for_each_task(schedule, body, grain, [&](bool streaming, size_t begin, size_t end) {
    if (streaming && aligned) return scatter_staged<Width>(p, head + begin, head + end);
    for (; begin < end; begin += kTile) {
      scatter_in_place<Width>(p, head + begin, head + std::min(begin + kTile, end));
    }
  });
  scatter_edges<Width>(p, head, head + body);
}

}  // namespace onehot::ONEHOT_ISA
