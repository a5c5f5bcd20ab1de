// Keeps the memory of large outputs that have been freed, since writing to new pages costs several
// times more in page faults than in stores. The GIL is the pool's lock, which makes it fork-safe.
#pragma once

#include <cstddef>

namespace onehot::pool {

struct Block {
  void* data;
  std::size_t bytes;
  bool is_new = false;     // Whether it is pages of zeros that nothing has touched yet.
  bool may_return = true;  // False if it was over the limit when it was taken.
};

// Whether an output of this size is better taken from here than from malloc.
bool serves(std::size_t bytes);

// At least `bytes`, aligned to a cache line. Its data is null if the system has no such memory.
Block take(std::size_t bytes);

// Takes back a block that nothing refers to any more.
void give_back(Block);

// Returns every idle block to the system.
void release();

// Sets how many idle bytes may be kept, and returns the limit that held before. It frees nothing.
std::size_t set_limit(std::size_t bytes);

std::size_t idle_bytes();

}  // namespace onehot::pool
