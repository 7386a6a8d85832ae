#include "session.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "robsid/errors.hpp"
#include "robsid/files.hpp"

namespace robsid::cli {
namespace {

constexpr std::array kHandledSignals = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
// Work that is over sooner needs no progress line.
constexpr std::chrono::milliseconds kQuietStart{250};

std::atomic<bool> interrupted = false;

void on_interrupt(int /*signal*/) { interrupted = true; }

void write_to_stderr(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

Session::Session(Loader loader) : loader_(std::move(loader)) {
  interrupted = false;
  for (std::size_t index = 0; index < kHandledSignals.size(); ++index) {
    const int signal = kHandledSignals[index];
    sigaction(signal, nullptr, &former_handlers_[index]);
    if (former_handlers_[index].sa_handler == SIG_IGN) continue;  // As in a background job.
    struct sigaction action{};
    const bool is_failed_write = signal == SIGPIPE || signal == SIGXFSZ;  // It has its own error.
    action.sa_handler = is_failed_write ? SIG_IGN : on_interrupt;
    action.sa_flags = is_failed_write ? 0 : SA_RESETHAND;
    sigaction(signal, &action, nullptr);
  }
}

Session::~Session() {
  clear_progress();
  std::fflush(stdout);
  for (std::size_t index = 0; index < kHandledSignals.size(); ++index) {
    sigaction(kHandledSignals[index], &former_handlers_[index], nullptr);
  }
}

void Session::print(std::string_view text) {
  clear_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_print();
}

void Session::flush() {
  clear_progress();
  if (std::fflush(stdout) != 0) fail_to_print();
}

void Session::fail_to_print() const {
  const int cause = errno;
  if (cause == EPIPE && outlasts_reader_) return;
  if (cause == EPIPE) throw OutputClosed();
  check_interrupt();
  throw std::system_error(cause, std::generic_category(), "cannot write to standard output");
}

void Session::note(std::string_view message) {
  clear_progress();
  write_to_stderr(fmt::format("note: {}\n", message));
}

void Session::note(std::span<const Notice> notices) {
  for (const Notice& notice : notices) note(notice.message);
}

void Session::error(std::string_view message) {
  clear_progress();
  std::fflush(stdout);
  write_to_stderr(fmt::format("robsid: {}\n", message));
}

Progress Session::progress() {
  return [this, draws = isatty(STDERR_FILENO) == 1](std::string_view stage, double done) {
    if (draws && std::this_thread::get_id() == owner_ &&
        std::chrono::steady_clock::now() - start_ > kQuietStart) {
      draw_progress(stage, done);
    }
    return !interrupted;
  };
}

void Session::check_interrupt() {
  if (interrupted) throw Cancelled();
}

void Session::draw_progress(std::string_view stage, double done) {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  const std::string share = std::isnan(done) ? "" : fmt::format(" {:.0f}%", 100 * done);
  write_to_stderr(fmt::format("\r{}{} ({:.0f} s)\033[K", stage, share, elapsed.count()));
  progress_shown_ = true;
}

void Session::clear_progress() {
  if (std::exchange(progress_shown_, false)) write_to_stderr("\r\033[K");
}

void check_outputs(std::span<const std::string> outputs, std::span<const std::string> inputs) {
  std::vector<std::filesystem::path> taken;
  for (const std::string& input : inputs) taken.emplace_back(input == "-" ? "/dev/stdin" : input);
  for (const std::string& output : outputs) {
    if (output.empty() || output == "-") continue;
    require_distinct_output(output, taken);
    taken.emplace_back(output);
    // Opening a pipe would end its reader's input.
    std::error_code unknown;
    if (!std::filesystem::is_other(output, unknown)) const AtomicFile trial(output);
  }
}

}  // namespace robsid::cli
