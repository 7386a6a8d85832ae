#include "core/context.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/require.hpp"
#include "core/thread_pool.hpp"
#include "robsid/limits.hpp"

namespace robsid {
namespace {

constexpr std::chrono::milliseconds kProgressInterval{50};

}  // namespace

Context::Context(int threads, Progress progress)
    : threads_(threads == 0 ? available_cores() : threads),
      progress_(std::move(progress)),
      due_(std::chrono::steady_clock::now() + kProgressInterval),
      done_(std::numeric_limits<double>::quiet_NaN()) {
  require(threads >= 0 && threads <= kMaxThreads,
          "threads is {}, but must be from 1 to {}, or 0 for all cores", threads, kMaxThreads);
}

void Context::parallel_for(Index count, const std::function<void(Index)>& task) {
  const auto lanes = static_cast<int>(std::min<Index>(threads_, count));
  run_on_pool(lanes, count, [&](Index index) {
    poll();
    task(index);
  });
}

void Context::report(std::string_view stage, double done) {
  if (std::this_thread::get_id() == owner_) {
    stage_ = stage;
    done_ = done;
  }
  poll();
}

void Context::poll() {
  if (!progress_) return;
  if (std::this_thread::get_id() == owner_ && !cancelled_ &&
      std::chrono::steady_clock::now() >= due_) {
    cancelled_ = !progress_(stage_, done_);
    due_ = std::chrono::steady_clock::now() + kProgressInterval;
  }
  if (cancelled_) throw Cancelled();
}

}  // namespace robsid
