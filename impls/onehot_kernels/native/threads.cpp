#include "threads.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "problem.hpp"

namespace onehot {
namespace {

#ifdef __linux__
thread_local cpu_set_t caller_cpus;  // As usable_cpus() last found them.
#endif

// Polls for a few microseconds, then offers the CPU to any other thread that wants it.
template <class Condition>
bool poll(const Condition& holds) {
  for (int i = 0; i < 256; ++i) {
    if (holds()) return true;
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
  }
  std::this_thread::yield();
  return false;
}

// Each thread starts on a share of its own, so a reused output is still in that core's cache, and
// then helps with the others. Nobody therefore waits for a worker that is slow to wake.
class Job {
 public:
  Job(size_t count, size_t grain, size_t threads, Task task, const void* context)
      : count_(count), grain_(grain), threads_(threads), task_(task), context_(context) {
    const size_t tasks = (count + grain - 1) / grain;
    for (size_t t = 0; t < threads; ++t) {
      shares_[t].next = tasks * t / threads;
      shares_[t].end = tasks * (t + 1) / threads;
    }
  }

  void work(size_t thread) {
    if (thread >= threads_) return;
    for (size_t i = 0; i < threads_; ++i) {
      Share& share = shares_[(thread + i) % threads_];
      for (size_t n; (n = __atomic_fetch_add(&share.next, 1, __ATOMIC_RELAXED)) < share.end;) {
        task_(context_, n * grain_, std::min((n + 1) * grain_, count_));
      }
    }
  }

 private:
  struct alignas(kCacheLine) Share {
    size_t next;  // Not a std::atomic, whose constructor would clear all the unused shares too.
    size_t end;
  };

  size_t count_, grain_, threads_;
  Task task_;
  const void* context_;
  Share shares_[kMaxThreads];
};

class Team {
 public:
  // A caller that finds the team at another job does its own job alone.
  void run(Job& job, size_t threads) {
    const std::unique_lock lead(leader_, std::try_to_lock);
    if (!lead) return job.work(0);

    hire(threads - 1);
    follow_caller();
    job_ = &job;
    ++epoch_;
    if (sleepers_ != 0) {
      {
        const std::lock_guard settled(sleep_);
      }
      alarm_.notify_all();
    }
    job.work(0);
    // A worker counts itself in before it reads job_, so it sees null or is waited for.
    job_ = nullptr;
    while (!poll([&] { return working_ == 0; })) {
    }
  }

 private:
  void hire(size_t workers) {
    try {
      while (workers_.size() < workers)
        workers_.emplace_back(&Team::serve, this, workers_.size() + 1);
    } catch (const std::system_error&) {
      // The threads that exist take over the shares of those that could not start.
    }
  }

  // Workers inherit the affinity of whoever started them, which may since have changed.
  void follow_caller() {
#ifdef __linux__
    if (CPU_EQUAL(&cpus_, &caller_cpus)) return;
    cpus_ = caller_cpus;
    for (std::thread& worker : workers_) {
      pthread_setaffinity_np(worker.native_handle(), sizeof cpus_, &cpus_);
    }
#endif
  }

  void serve(size_t thread) {
    for (size_t seen = epoch_;; seen = await_job(seen)) {
      ++working_;
      if (Job* job = job_) job->work(thread);
      --working_;
    }
  }

  size_t await_job(size_t seen) {
    const auto posted = [&] { return epoch_ != seen; };
    const auto bedtime = std::chrono::steady_clock::now() + kPollTime;
    while (!poll(posted)) {
      if (std::chrono::steady_clock::now() < bedtime) continue;
      std::unique_lock lock(sleep_);
      ++sleepers_;
      alarm_.wait(lock, posted);
      --sleepers_;
    }
    return epoch_;
  }

  std::mutex leader_;
  std::vector<std::thread> workers_;
#ifdef __linux__
  cpu_set_t cpus_{};
#endif

  alignas(kCacheLine) std::atomic<Job*> job_{nullptr};
  std::atomic<size_t> epoch_{0};
  std::atomic<size_t> working_{0};

  alignas(kCacheLine) std::atomic<size_t> sleepers_{0};
  std::mutex sleep_;
  std::condition_variable alarm_;
};

// Never destroyed, as its threads outlive main(). A forked child has none of those threads and may
// have inherited a held lock, so it starts a new team.
Team* team = [] {
  pthread_atfork(nullptr, nullptr, [] { team = new Team; });
  return new Team;
}();

}  // namespace

size_t usable_cpus() {
#ifdef __linux__
  if (sched_getaffinity(0, sizeof caller_cpus, &caller_cpus) == 0) return CPU_COUNT(&caller_cpus);
#endif
  return std::max(std::thread::hardware_concurrency(), 1u);
}

void run_tasks(size_t count, size_t grain, size_t threads, Task task, const void* context) {
  threads = std::min(threads, kMaxThreads);
  Job job(count, grain, threads, task, context);
  team->run(job, threads);
}

}  // namespace onehot
