// Keeps the memory of large outputs that have been freed, since writing to new pages costs several
// times more in page faults than in stores. The GIL is the pool's lock, which makes it fork-safe.
#pragma once

#include <cstddef>

namespace onehot::pool {

// Below this size, malloc recycles memory well enough.
inline constexpr std::size_t kSmallestBlock = 128 << 10;

struct Block {
  void* data;
  std::size_t bytes;
};

// At least `bytes`, aligned to a cache line. Its data is null if the system has no such memory.
Block take(std::size_t bytes);

// Takes back a block that nothing refers to any more.
void give_back(Block);

// Returns every idle block to the system.
void release();

std::size_t idle_bytes();

}  // namespace onehot::pool
