// A thread pool for jobs that last microseconds. Safe to call from any thread, and after a fork.
#pragma once

#include <chrono>
#include <cstddef>

namespace onehot {

inline constexpr std::size_t kMaxThreads = 64;

// Waking a thread takes longer than most jobs, so an idle worker first polls for this long.
inline constexpr std::chrono::microseconds kPollTime{200};

// The number of CPUs in the calling thread's affinity mask.
std::size_t usable_cpus();

using Task = void (*)(const void* context, std::size_t begin, std::size_t end);

void run_tasks(std::size_t count, std::size_t grain, std::size_t threads, Task,
               const void* context);

// Covers [0, count) with calls of body(begin, end), where each `begin` is a multiple of `grain`.
template <class Body>
void parallel_for(std::size_t count, std::size_t grain, std::size_t threads, const Body& body) {
  if (threads <= 1 || count <= grain) return body(0, count);
  const Task task = [](const void* context, std::size_t begin, std::size_t end) {
    (*static_cast<const Body*>(context))(begin, end);
  };
  run_tasks(count, grain, threads, task, &body);
}

}  // namespace onehot
