#include "pool.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include "machine.hpp"

namespace onehot::pool {
namespace {

constexpr size_t kMaxIdleBlocks = 8;
constexpr size_t kHugePage = 2 << 20;
const size_t kPage = static_cast<size_t>(sysconf(_SC_PAGESIZE));
const size_t kMaxIdleBytes = std::min<size_t>(1 << 30, physical_memory_bytes() / 8);

Block idle[kMaxIdleBlocks];  // Oldest first.
size_t idle_count = 0;

Block remove(size_t i) {
  const Block block = idle[i];
  std::copy(idle + i + 1, idle + idle_count--, idle + i);
  return block;
}

void unmap(Block block) {
  if (block.bytes != 0) munmap(block.data, block.bytes);
}

// Maps a little extra and trims it, so that the block starts on a huge page.
Block map(size_t bytes) {
  bytes = round_up(bytes, kPage);
  void* mapped =
      mmap(nullptr, bytes + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return {nullptr, 0};
  const size_t lead = -reinterpret_cast<std::uintptr_t>(mapped) % kHugePage;
  Byte* data = static_cast<Byte*>(mapped) + lead;
  unmap({mapped, lead});
  unmap({data + bytes, kHugePage - lead});
#ifdef MADV_HUGEPAGE
  madvise(data, bytes, MADV_HUGEPAGE);
#endif
  return {data, bytes};
}

}  // namespace

Block take(size_t bytes) {
  // The newest block is the likeliest to be cached. A much larger one would be pinned for nothing.
  for (size_t i = idle_count; i-- > 0;) {
    if (idle[i].bytes >= bytes && idle[i].bytes - bytes <= bytes / 4) return remove(i);
  }
  if (const Block block = map(bytes); block.data != nullptr) return block;
  release();
  return map(bytes);
}

void give_back(Block block) {
  if (block.bytes > kMaxIdleBytes) return unmap(block);
  while (idle_count == kMaxIdleBlocks || idle_bytes() + block.bytes > kMaxIdleBytes)
    unmap(remove(0));
  idle[idle_count++] = block;
}

void release() {
  while (idle_count != 0) unmap(remove(0));
}

size_t idle_bytes() {
  size_t total = 0;
  for (size_t i = 0; i < idle_count; ++i) total += idle[i].bytes;
  return total;
}

}  // namespace onehot::pool
