#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "core/context.hpp"
#include "robsid/errors.hpp"
#include "robsid/fleet.hpp"

namespace robsid {
namespace {

// A log this large keeps all cores busy by itself, and one per core might not fit in memory.
constexpr Index kLargeLogBytes = Index{32} << 20U;
// A fit of a narrow log takes this many times the bytes of its text.
constexpr Index kMemoryPerLogByte = 8;
// How far the work may run ahead of a slow machine.
constexpr Index kResultsPerLane = 64;
// The caller wakes this often at the least, for its callback and to hand results over.
constexpr std::chrono::milliseconds kDeliveryInterval{20};

/// Has threads of its own, not the pool's: the caller must stay free for Ctrl-C, and a large log
/// needs the pool.
class FleetRun {
 public:
  FleetRun(std::span<const Index> bytes, const MachineWork& work, int threads, Index memory)
      : bytes_(bytes),
        large_(memory > 0 ? std::min(kLargeLogBytes, memory / kMemoryPerLogByte / threads)
                          : kLargeLogBytes),
        work_(work),
        threads_(threads),
        lanes_(std::min<Index>(threads, count())),
        waiting_(lanes_ * kResultsPerLane) {}
  FleetRun(const FleetRun&) = delete;
  FleetRun& operator=(const FleetRun&) = delete;

  ~FleetRun() {
    stop(nullptr);
    for (std::thread& worker : workers_) worker.join();
  }

  void run(Context& context) {
    hire();
    for (Index done = 0; done < count();) {
      for (const std::function<void()>& rest : take_results()) {
        if (rest) rest();
        ++done;
      }
      context.report("fitting", static_cast<double>(done) / static_cast<double>(count()));
    }
  }

 private:
  using Result = std::optional<std::function<void()>>;

  [[nodiscard]] Index count() const { return std::ssize(bytes_); }
  [[nodiscard]] bool is_large(Index machine) const { return bytes_[machine] >= large_; }
  Result& slot(Index machine) { return waiting_[machine % std::ssize(waiting_)]; }

  void hire() {
    try {
      while (std::ssize(workers_) < lanes_) workers_.emplace_back(&FleetRun::serve, this);
    } catch (const std::system_error&) {
      if (workers_.empty()) throw;
    }
  }

  [[nodiscard]] bool may_start() const {
    if (next_ >= taken_ + std::ssize(waiting_)) return false;
    return running_ == 0 || !(is_large(next_) || is_large(next_ - 1));
  }

  void serve() {
    const Progress goes_on = [this](std::string_view, double) { return !stopped_; };
    std::unique_lock lock(mutex_);
    while (true) {
      can_start_.wait(lock, [this] { return stopped_ || next_ == count() || may_start(); });
      if (stopped_ || next_ == count()) return;
      const Index machine = next_++;
      const Index threads = is_large(machine) ? threads_ : threads_ / lanes_;
      ++running_;
      lock.unlock();
      Result result;
      try {
        result = work_(machine, static_cast<int>(threads), goes_on);
      } catch (...) {
        stop(std::current_exception());
      }
      lock.lock();
      slot(machine) = std::move(result);
      if (--running_ == 0) can_start_.notify_all();
      if (is_worth_taking()) can_take_.notify_one();
    }
  }

  /// Waking the caller for every small fit would cost a worker its core each time.
  [[nodiscard]] bool is_worth_taking() {
    return slot(taken_) && (next_ == count() || next_ - taken_ >= std::ssize(waiting_) / 2);
  }

  std::vector<std::function<void()>> take_results() {
    std::unique_lock lock(mutex_);
    can_take_.wait_for(lock, kDeliveryInterval, [this] { return failure_ || is_worth_taking(); });
    if (failure_) std::rethrow_exception(failure_);
    std::vector<std::function<void()>> results;
    for (; slot(taken_); ++taken_) results.push_back(*std::exchange(slot(taken_), std::nullopt));
    can_start_.notify_all();
    return results;
  }

  void stop(const std::exception_ptr& cause) {
    const std::scoped_lock lock(mutex_);
    if (!stopped_.exchange(true)) failure_ = cause;
    can_start_.notify_all();
    can_take_.notify_one();
  }

  std::span<const Index> bytes_;
  Index large_;
  const MachineWork& work_;
  int threads_;
  Index lanes_;
  std::vector<Result> waiting_;  ///< A ring, from `taken_` to `next_`.
  Index taken_ = 0;
  Index next_ = 0;
  Index running_ = 0;
  std::atomic<bool> stopped_ = false;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable can_start_;
  std::condition_variable can_take_;
  std::vector<std::thread> workers_;
};

}  // namespace

void for_each_machine(std::span<const Index> bytes, const MachineWork& work, int threads,
                      const Progress& progress, Index memory) {
  Context context(threads, progress);
  FleetRun(bytes, work, context.threads(), memory).run(context);
}

std::vector<Index> machine_bytes(std::span<const Machine> fleet) {
  std::vector<Index> bytes(fleet.size());
  std::ranges::transform(fleet, bytes.begin(), &Machine::bytes);
  return bytes;
}

}  // namespace robsid
