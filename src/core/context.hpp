#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string_view>
#include <thread>

#include "robsid/types.hpp"

namespace robsid {

/// The threads and the progress callback of one call into the library.
class Context {
 public:
  /// `threads` is 0 for all cores. Throws InputError if it is out of range.
  explicit Context(int threads = 0, Progress progress = {});

  [[nodiscard]] int threads() const { return threads_; }

  /// Runs task(0) to task(count - 1) in any order and rethrows the first exception. A call from
  /// inside a task, or while another call holds the workers, runs on its own thread alone.
  void parallel_for(Index count, const std::function<void(Index)>& task);

  /// Names what is being done, for the callback; `stage` must outlive the context. Then polls.
  void report(std::string_view stage, double done);

  /// Gives the callback its turn if one is due, and throws Cancelled once it has asked to stop.
  /// Cheap, and safe on any thread.
  void poll();

 private:
  int threads_;
  Progress progress_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point due_;
  std::string_view stage_ = "working";
  double done_;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace robsid
