#include "machine.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "threads.hpp"

namespace onehot {
namespace {

// With less memory traffic than this, a thread costs more to enlist than it saves.
constexpr size_t kBytesPerThread = 192 << 10;
// A worker that is still polling after the last call repays itself sooner.
constexpr size_t kBytesForSecondThread = 256 << 10;
// Reading the affinity is a system call, which takes as long as 32 KiB of output.
constexpr std::chrono::milliseconds kAffinityLife{1};

// Several tasks let one thread help another, but claiming one can take as long as 32 KiB of output.
constexpr size_t kTasksPerThread = 4;
constexpr size_t kSmallestTask = 32 << 10;
constexpr size_t kSmallestPartOfAShare = 128 << 10;
constexpr size_t kLargestTask = 1 << 20;

size_t team_for(size_t traffic, size_t limit) {
  if (traffic < kBytesForSecondThread || limit == 1) return 1;
  thread_local std::chrono::steady_clock::time_point last_call, last_count;
  thread_local size_t cpus = 0;
  const auto now = std::chrono::steady_clock::now();
  const bool in_a_loop = now - std::exchange(last_call, now) < kPollTime;
  const size_t team = std::max<size_t>(traffic / kBytesPerThread, in_a_loop ? 2 : 1);
  if (team == 1) return 1;
  if (cpus == 0 || now - last_count > kAffinityLife) cpus = usable_cpus(), last_count = now;
  return std::min({team, cpus, limit != 0 ? limit : cpus});
}

}  // namespace

size_t cache_bytes() {
  // Some processors report the sum over many core complexes, of which a thread sees only its own.
  constexpr size_t kLargest = 64 << 20;
  constexpr size_t kUnknown = 16 << 20;
#ifdef _SC_LEVEL3_CACHE_SIZE
  static const long reported = sysconf(_SC_LEVEL3_CACHE_SIZE);
#else
  const long reported = 0;
#endif
  return reported > 0 ? std::min(static_cast<size_t>(reported), kLargest) : kUnknown;
}

size_t physical_memory_bytes() {
  return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

Schedule schedule(const Problem& p, size_t threads) {
  const size_t traffic = p.indices.count * p.indices.width + p.bytes();
  Schedule chosen = schedule_on(team_for(traffic, threads), p.bytes());

  // Streaming pays once the cache would thrash. It pays sooner for a sparse output, as some
  // processors stream a line of zeros several times faster than any other.
  chosen.streaming = traffic > (p.is_sparse() ? cache_bytes() * 5 / 8 : cache_bytes());
  return chosen;
}

Schedule schedule_on(size_t threads, size_t output_bytes) {
  const size_t share = round_up(output_bytes / std::max<size_t>(threads, 1), kCacheLine);
  const size_t parts = std::clamp<size_t>(share / kSmallestPartOfAShare, 1, kTasksPerThread);
  return {threads, std::clamp(round_up(share / parts, kCacheLine), kSmallestTask, kLargestTask)};
}

}  // namespace onehot
