#include "pool.hpp"

#include <sys/mman.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "machine.hpp"

namespace onehot::pool {
namespace {

constexpr size_t kMaxIdleBlocks = 8;
// malloc recycles memory well below the first size, fairly well up to the second, and then never.
constexpr size_t kSmallestBlock = 128 << 10, kLargestMalloc = 32 << 20;
constexpr size_t kHugePage = 2 << 20;
const size_t kPage = static_cast<size_t>(sysconf(_SC_PAGESIZE));

size_t limit = std::min<size_t>(1 << 30, physical_memory_bytes() / 8);

Block idle[kMaxIdleBlocks];  // Oldest first.
size_t idle_count = 0;

Block remove(size_t i) {
  const Block block = idle[i];
  std::copy(idle + i + 1, idle + idle_count--, idle + i);
  return block;
}

// Each kind of block lies next to others of its kind, so the kernel joins their mappings, of which
// a process may have only 65,530. Aligning a large block to a huge page would leave a gap instead.
Block allocate(size_t bytes) {
  bytes = round_up(bytes, kPage);
  if (bytes < kHugePage) return {std::aligned_alloc(kCacheLine, bytes), bytes};
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) return {nullptr, 0};
#ifdef MADV_HUGEPAGE
  madvise(data, bytes, MADV_HUGEPAGE);
#endif
  return {data, bytes, true};
}

void deallocate(Block block) {
  if (block.bytes < kHugePage) return std::free(block.data);
  munmap(block.data, block.bytes);
}

}  // namespace

bool serves(size_t bytes) {
  return bytes >= kSmallestBlock && (bytes <= limit || bytes >= kLargestMalloc);
}

Block take(size_t bytes) {
  const bool may_return = bytes <= limit;
  // The newest block is the likeliest to be cached. A much larger one would be pinned for nothing.
  for (size_t i = idle_count; may_return && i-- > 0;) {
    if (idle[i].bytes >= bytes && idle[i].bytes - bytes <= bytes / 4) return remove(i);
  }
  Block block = allocate(bytes);
  if (block.data == nullptr) release(), block = allocate(bytes);
  block.may_return = may_return;
  return block;
}

void give_back(Block block) {
  if (!block.may_return || block.bytes > limit) return deallocate(block);
  while (idle_count == kMaxIdleBlocks || idle_bytes() + block.bytes > limit)
    deallocate(remove(0));
  idle[idle_count++] = {block.data, block.bytes};
}

void release() {
  while (idle_count != 0) deallocate(remove(0));
#ifdef __GLIBC__
  malloc_trim(0);  // Or the small blocks would only go back to the heap.
#endif
}

size_t set_limit(size_t bytes) { return std::exchange(limit, bytes); }

size_t idle_bytes() {
  size_t total = 0;
  for (size_t i = 0; i < idle_count; ++i) total += idle[i].bytes;
  return total;
}

}  // namespace onehot::pool
