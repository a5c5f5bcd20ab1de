#include "machine.hpp"

#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <algorithm>

#include "threads.hpp"

namespace onehot {
namespace {

// With less memory traffic than this, a thread costs more to enlist than it saves.
constexpr size_t kBytesPerThread = 192 << 10;

constexpr size_t kTasksPerThread = 4;
constexpr size_t kSmallestTask = 32 << 10;
constexpr size_t kLargestTask = 1 << 20;

size_t core_cache_bytes() {
#ifdef _SC_LEVEL2_CACHE_SIZE
  static const long reported = sysconf(_SC_LEVEL2_CACHE_SIZE);
  if (reported > 0) return static_cast<size_t>(reported);
#endif
  return 512 << 10;
}

bool has_fast_string_stores() {
#ifdef __x86_64__
  static const bool enhanced = [] {
    constexpr unsigned kErms = 1 << 9;
    unsigned a, b = 0, c, d;
    __get_cpuid_count(7, 0, &a, &b, &c, &d);
    return (b & kErms) != 0;
  }();
  return enhanced;
#else
  return false;
#endif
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
  size_t team = std::max<size_t>(traffic / kBytesPerThread, 1);
  if (threads != 0) team = std::min(team, threads);
  if (team > 1) team = std::min(team, usable_cpus());
  Schedule chosen = schedule_on(team, p.bytes());

  // Streaming pays once the cache would thrash. It pays sooner where most cache lines are all off,
  // as some processors stream a line of zeros several times faster than any other.
  const bool sparse = p.depth * p.width >= 128;
  chosen.streaming = traffic > (sparse ? cache_bytes() * 5 / 8 : cache_bytes() * 5 / 4);
  if (p.bytes() > core_cache_bytes() / 2 && has_fast_string_stores())
    chosen.string_bytes = core_cache_bytes() / 4;
  return chosen;
}

Schedule schedule_on(size_t threads, size_t output_bytes) {
  const size_t task_bytes = output_bytes / (std::max<size_t>(threads, 1) * kTasksPerThread);
  return {threads, std::clamp(task_bytes, kSmallestTask, kLargestTask), false};
}

}  // namespace onehot
