// The rows path, for long rows on the last axis: fill many rows with one string store, and then
// store their on values.
//
// Beyond a core's own cache a string store beats vector stores, as it does not read the lines that
// it writes. It is slow to start, so it fills as much at once as stays in that cache.
#pragma once

#include "paths/scatter.hpp"

namespace onehot::ONEHOT_ISA {

template <size_t Width>
void mark_rows(const Problem& p, size_t first, size_t last) {
  constexpr size_t kBlock = 128, kGroup = 8;
  const size_t depth = p.depth, row_bytes = depth * Width;
  const auto on = load<Element<Width>>(p.on.bytes);
  Element<Width> spare;  // For the misses, as in mark().
  const auto miss = reinterpret_cast<std::uintptr_t>(&spare);
  alignas(kVector) std::uint64_t targets[kBlock + kGroup];

  for (; first < last; first += kBlock) {
    const size_t count = std::min(kBlock, last - first);
    visit_classes<std::int64_t>(p, first, [&](const auto* __restrict indices, auto class_of) {
      auto row = reinterpret_cast<std::uintptr_t>(p.out + first * row_bytes);
      for (size_t i = 0; i < count; ++i, row += row_bytes) {
        const std::uint64_t hot = class_of(indices[i]);
        targets[i] = hot < depth ? row + hot * Width : miss;
      }
    });
    std::fill_n(targets + count, kGroup, miss);
    for (size_t i = 0; i < count; i += kGroup) store_group<kGroup>(targets + i, on);
  }
}

template <size_t Width>
void rows(const Problem& p, const Schedule& schedule) {
  const size_t row_bytes = p.depth * Width, step = schedule.string_bytes / row_bytes + 1;
  const size_t grain = schedule.task_bytes / row_bytes + 1;
  parallel_for(p.indices.count, grain, schedule.threads, [&](size_t first, size_t last) {
    for (size_t stop; first < last; first = stop) {
      stop = std::min(first + step, last);
      fill_by_string(p.out + first * row_bytes, (stop - first) * row_bytes, p.off);
      mark_rows<Width>(p, first, stop);
    }
  });
}

}  // namespace onehot::ONEHOT_ISA
