#pragma once

#include <array>
#include <chrono>
#include <csignal>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <thread>

#include "robsid/log.hpp"
#include "robsid/types.hpp"

namespace robsid::cli {

/// Whoever read standard output has closed it.
class OutputClosed : public std::exception {};

/// What a running command has of the outside: results go to standard output, and notices and
/// progress to standard error. While it lives, Ctrl-C cancels through progress(), so that
/// unfinished output files are removed; a second Ctrl-C ends the process at once.
class Session {
 public:
  explicit Session(Loader loader);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Results, which are buffered until flush() or the command's end. Both throw OutputClosed, and
  /// std::system_error if the device is full.
  void print(std::string_view text);
  void flush();
  /// From now on, what a reader no longer wants is dropped: the command has files to write, or an
  /// exit status to give.
  void outlast_reader() { outlasts_reader_ = true; }

  /// Each writes one line to standard error.
  void note(std::string_view message);
  void note(std::span<const Notice> notices);
  void error(std::string_view message);

  /// The callback for every long call, on any thread. It draws a progress line if standard error is
  /// a terminal.
  [[nodiscard]] Progress progress();

  /// Throws Cancelled after Ctrl-C; for a command's own loops.
  static void check_interrupt();

  [[nodiscard]] const Loader& loader() const { return loader_; }

 private:
  void draw_progress(std::string_view stage, double done);
  void clear_progress();
  void fail_to_print() const;

  Loader loader_;
  std::array<struct sigaction, 5> former_handlers_{};
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::thread::id owner_ = std::this_thread::get_id();
  bool progress_shown_ = false;
  bool outlasts_reader_ = false;
};

/// Refuses, before any work is done, an output path that is an input or another output, or that
/// cannot be written. Empty paths are outputs that were not asked for.
void check_outputs(std::span<const std::string> outputs, std::span<const std::string> inputs);

}  // namespace robsid::cli
