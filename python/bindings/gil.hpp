#pragma once

// Once it has begun to exit, Python ends any other thread that asks for the GIL by unwinding its
// stack. Through nanobind's guards, which cannot throw, that aborts the process. These guards let
// such a thread sleep until the process ends, as Python 3.14 does by itself.

#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>

namespace robsid::python {

template <class Take>
auto take_gil_or_sleep(const Take& take) noexcept {
  try {
    return take();
  } catch (...) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

class GilReleased {
 public:
  GilReleased() = default;
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;
  ~GilReleased() {
    take_gil_or_sleep([this] { PyEval_RestoreThread(thread_); });
  }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

/// False, and without the GIL, if Python has begun to exit.
class GilHeld {
 public:
  GilHeld() {
    if (is_held_) state_ = take_gil_or_sleep(PyGILState_Ensure);
  }
  GilHeld(const GilHeld&) = delete;
  GilHeld& operator=(const GilHeld&) = delete;
  ~GilHeld() {
    if (is_held_) PyGILState_Release(state_);
  }

  explicit operator bool() const { return is_held_; }

 private:
  bool is_held_ = Py_IsInitialized() != 0;
  PyGILState_STATE state_ = PyGILState_UNLOCKED;
};

}  // namespace robsid::python
