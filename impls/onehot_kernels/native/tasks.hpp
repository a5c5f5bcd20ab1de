// Spreads a path's work over the threads.
#pragma once

#include <type_traits>

#include "simd.hpp"
#include "threads.hpp"

namespace onehot::ONEHOT_ISA {

// Covers [0, count) with calls of write(streaming, begin, end), where `streaming` is a compile-time
// boolean and `begin` is a multiple of `grain`.
template <class Write>
void for_each_task(const Schedule& schedule, size_t count, size_t grain, const Write& write) {
  parallel_for(count, grain, schedule.threads, [&](size_t begin, size_t end) {
    if (!schedule.streaming) return write(std::false_type{}, begin, end);
    write(std::true_type{}, begin, end);
    fence();
  });
}

}  // namespace onehot::ONEHOT_ISA
