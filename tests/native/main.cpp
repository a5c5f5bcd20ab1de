// Tests the C++ with no Python round it, so that it can run under qemu and ThreadSanitizer.
// The argument is "paths" or "threads".
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <random>
#include <set>
#include <string_view>
#include <thread>
#include <vector>

#include "isa.hpp"
#include "machine.hpp"
#include "pool.hpp"
#include "threads.hpp"

namespace onehot {
namespace {

constexpr Byte kPoison = 0xa5;
constexpr size_t kGuard = 128;
std::atomic<int> failures = 0;

void expect(bool holds, const char* what) {
  if (!holds) std::printf("FAILED: %s\n", what), ++failures;
}

struct Sizes {
  size_t outer, depth, inner;
};

template <class T>
constexpr IndexType kType = std::is_same_v<T, float>    ? IndexType::f32
                            : sizeof(T) == sizeof(Byte) ? IndexType::u8
                            : sizeof(T) == 4            ? IndexType::i32
                                                        : IndexType::i64;

// A problem with random indices, and the output that it should give.
template <class T>
class Example {
 public:
  Example(Sizes sizes, size_t width, Rules rules) : indices_(sizes.outer * sizes.inner) {
    const auto depth = static_cast<std::int64_t>(sizes.depth);
    std::mt19937_64 random(indices_.size() + sizes.depth);
    for (T& index : indices_) {
      const std::int64_t valid = random() % depth;
      const std::int64_t choices[] = {-1 - valid, depth + valid, valid + (1ll << (8 << valid % 3))};
      index = static_cast<T>(random() % 4 ? valid : choices[random() % 3]);
    }
    problem_ = {{indices_.data(), indices_.size(), sizeof(T), kType<T>},
                nullptr,
                sizes.depth,
                sizes.inner,
                width,
                {},
                {},
                rules};
    for (size_t i = 0; i < sizeof(Value); ++i) {
      problem_.on.bytes[i] = static_cast<Byte>(1 + i % width);
      problem_.off.bytes[i] = static_cast<Byte>(101 + i % width);
    }

    expected_.resize(problem_.bytes());
    for (size_t i = 0; i < expected_.size(); ++i) expected_[i] = problem_.off.bytes[i % width];
    for (size_t i = 0; i < indices_.size(); ++i) {
      const auto index = static_cast<std::int64_t>(indices_[i]);
      const std::int64_t hot = index < 0 && rules.wrap ? index + depth : index;
      if (index == rules.ignored || hot < 0 || hot >= depth) continue;
      const size_t element = (i / sizes.inner * depth + hot) * sizes.inner + i % sizes.inner;
      std::memcpy(&expected_[element * width], problem_.on.bytes, width);
    }
  }

  size_t bytes() const { return expected_.size(); }

  Path run(const Kernels& kernels, Byte* out, size_t threads, bool streaming) const {
    Problem problem = problem_;
    problem.out = out;
    Schedule schedule = schedule_on(threads, bytes());
    schedule.streaming = streaming;
    const Path path = kernels.one_hot(problem, schedule);
    if (!std::equal(expected_.begin(), expected_.end(), out)) {
      std::printf("%s, path %d: %zu indices of %zu bytes, depth %zu, inner %zu, width %zu\n",
                  kernels.name, int(path), indices_.size(), sizeof(T), problem.depth, problem.inner,
                  problem.width);
      expect(false, "the output is right");
    }
    return path;
  }

 private:
  std::vector<T> indices_;
  std::vector<Byte> expected_;
  Problem problem_;
};

template <class T>
void check_between_guards(const Kernels& kernels, Sizes sizes, size_t width, Rules rules,
                          std::set<Path>& taken) {
  const Example<T> example(sizes, width, rules);
  for (const size_t offset : {size_t{0}, 3 * width, size_t{1}}) {
    std::vector<Byte> memory(example.bytes() + 3 * kGuard, kPoison);
    Byte* out = memory.data() + kGuard + -std::uintptr_t(memory.data()) % kCacheLine + offset;
    taken.insert(example.run(kernels, out, 2, offset != 0));
    const auto intact = [](Byte byte) { return byte == kPoison; };
    expect(std::all_of(memory.data(), out, intact), "nothing is written before the output");
    expect(std::all_of(out + example.bytes(), &memory.back(), intact), "nor after it");
  }
}

void test_paths(const Kernels& kernels) {
  std::vector<Sizes> shapes = {{9001, 1, 1},  {9001, 4, 1},  {4201, 10, 1}, {2003, 21, 1},
                               {301, 300, 1}, {3, 40001, 1}, {1203, 3, 7},  {99, 101, 3},
                               {5, 3, 257},   {2, 3, 20001}, {2, 257, 259}};
  for (const size_t depth : {1, 2, 15, 16, 17, 33}) {
    for (const size_t count : {1, 15, 16, 17, 31, 33, 65})
      shapes.insert(shapes.end(), {{count, depth, 1}, {2, depth, count}});
  }
  std::set<Path> taken;
  for (const Sizes sizes : shapes) {
    for (const size_t width : {1, 2, 4, 8, 16})
      check_between_guards<std::int64_t>(kernels, sizes, width, {}, taken);
    for (const Rules rules : {Rules{}, Rules{true, -1}, Rules{false, 0}}) {
      check_between_guards<std::int64_t>(kernels, sizes, 1, rules, taken);
      check_between_guards<std::int32_t>(kernels, sizes, 2, rules, taken);
      check_between_guards<Byte>(kernels, sizes, 1, rules, taken);
      check_between_guards<float>(kernels, sizes, 4, rules, taken);
    }
  }
  for (const Path path : {Path::scatter, Path::compare, Path::interleave})
    expect(taken.contains(path), "each path was taken");
  expect(taken.contains(Path::pattern) == (&kernels != &portable::kernels), "so was the pattern");
  std::printf("%s: %zu shapes\n", kernels.name, shapes.size());
}

// Several callers share the workers and the pool, and some pause until the workers are asleep.
void test_threads(const Kernels& kernels) {
  std::mutex gil;  // The pool's lock.
  const auto call_repeatedly = [&](Sizes sizes) {
    const Example<std::int64_t> example(sizes, 4, {});
    for (size_t i = 0; i < 40; ++i) {
      std::unique_lock lock(gil);
      const pool::Block block = pool::take(example.bytes());
      lock.unlock();
      usable_cpus();
      example.run(kernels, static_cast<Byte*>(block.data), 2 + i % 3, i % 2);
      lock.lock();
      pool::give_back(block);
      if (i % 16 == 15) pool::release();
      lock.unlock();
      if (i % 8 == 7) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  };
  const Sizes shapes[] = {{20001, 5, 1}, {2, 7, 9001}, {301, 333, 1}, {17, 32000, 1}};
  for (const Sizes sizes : shapes) call_repeatedly(sizes);
  std::vector<std::jthread> callers;
  for (const Sizes sizes : shapes) callers.emplace_back(call_repeatedly, sizes);
}

}  // namespace
}  // namespace onehot

int main(int count, char** arguments) {
  using namespace onehot;
  const std::string_view part = count == 2 ? arguments[1] : "";
  expect(part == "paths" || part == "threads", "the argument is paths or threads");
  for (const Kernels* kernels : usable_kernels()) {
    if (part == "paths") test_paths(*kernels);
    if (part == "threads") test_threads(*kernels);
  }
  return failures != 0;
}
