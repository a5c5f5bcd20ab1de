// What this machine offers, and how much of it a call of a given size should use.
#pragma once

#include "problem.hpp"

namespace onehot {

size_t physical_memory_bytes();

// Of the last level.
size_t cache_bytes();

// `threads` is a limit, or 0 for none.
Schedule schedule(const Problem&, size_t threads);

// Uses exactly `threads` threads, and the cache.
Schedule schedule_on(size_t threads, size_t output_bytes);

}  // namespace onehot
