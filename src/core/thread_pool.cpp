#include "core/thread_pool.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace robsid {
namespace {

// Passes follow each other within microseconds, and waking a sleeper takes longer than a pass.
constexpr std::chrono::microseconds kSpinTime{200};

/// Tasks dealt out in one stretch per lane, so that a thread meets the same rows in every pass
/// and finds them in its cache. A lane that is done takes over from the others.
class Job {
 public:
  Job(int lanes, Index count, const std::function<void(Index)>& task)
      : task_(task), stretches_(lanes) {
    for (int lane = 0; lane < lanes; ++lane) {
      stretches_[lane].next = count * lane / lanes;
      stretches_[lane].end = count * (lane + 1) / lanes;
    }
  }

  [[nodiscard]] int lanes() const { return static_cast<int>(stretches_.size()); }

  void work(int lane) noexcept {
    try {
      for (int turn = 0; turn < lanes(); ++turn) {
        Stretch& stretch = stretches_[(lane + turn) % lanes()];
        for (Index i = stretch.next++; i < stretch.end && !failed_; i = stretch.next++) task_(i);
      }
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct alignas(64) Stretch {
    std::atomic<Index> next;
    Index end = 0;
  };

  const std::function<void(Index)>& task_;
  std::vector<Stretch> stretches_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

class Pool {
 public:
  /// Returns false, having done nothing, if another job holds the workers.
  bool try_run(Job& job) {
    if (taken_.exchange(true)) return false;
    hire(job.lanes() - 1);
    job_ = &job;
    ++generation_;
    wake();
    job.work(0);
    // A worker that has not woken yet finds no job, so nobody waits for it.
    job_ = nullptr;
    wait_until([this] { return working_ == 0; });
    taken_ = false;
    return true;
  }

 private:
  void hire(int wanted) {
    try {
      for (; workers_ < wanted; ++workers_) std::thread(&Pool::serve, this, workers_ + 1).detach();
    } catch (const std::system_error&) {
      return;  // The threads that exist take over the other lanes.
    }
  }

  void serve(int lane) {
    for (std::uint64_t seen = 0;;) {
      wait_until([&] { return generation_ != seen; });
      seen = generation_;
      ++working_;
      if (Job* job = job_; job != nullptr && lane < job->lanes()) job->work(lane);
      if (--working_ == 0) wake();
    }
  }

  template <class Condition>
  void wait_until(const Condition& condition) {
    const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
    while (!condition()) {
      if (std::chrono::steady_clock::now() < deadline) continue;
      std::unique_lock lock(mutex_);
      ++sleeping_;
      changed_.wait(lock, condition);
      --sleeping_;
      return;
    }
  }

  void wake() {
    if (sleeping_ == 0) return;
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
  }

  std::atomic<bool> taken_ = false;
  std::atomic<Job*> job_ = nullptr;
  std::atomic<std::uint64_t> generation_ = 0;
  std::atomic<int> working_ = 0;
  std::atomic<int> sleeping_ = 0;
  int workers_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

// Never destroyed: its detached workers outlive main, and after a fork its locks may be held by
// threads that no longer exist, so the child abandons it for a new one.
Pool& process_pool() {
  static Pool* pool = [] {
    pthread_atfork(nullptr, nullptr, [] { pool = new Pool; });
    return new Pool;
  }();
  return *pool;
}

}  // namespace

int available_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void run_on_pool(int lanes, Index count, const std::function<void(Index)>& task) {
  if (lanes > 1) {
    Job job(lanes, count, task);
    if (process_pool().try_run(job)) {
      job.rethrow();
      return;
    }
  }
  for (Index index = 0; index < count; ++index) task(index);
}

}  // namespace robsid
