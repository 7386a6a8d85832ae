#include "io/bytes.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "core/require.hpp"
#include "robsid/files.hpp"

namespace robsid::io {
namespace {

[[noreturn]] void fail_to_read(const std::string& path) {
  const std::error_code cause(errno, std::generic_category());
  throw FileError("read", display_name(path), cause);
}

}  // namespace

InputFile::InputFile(const std::string& path)
    : path_(path),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_to_read(path_);
}

InputFile::~InputFile() { close(descriptor_); }

bool InputFile::read_some(std::string& bytes, Context& context) {
  constexpr int kWaitMilliseconds = 50;
  std::array<char, 1U << 16U> block;
  for (pollfd waiting{descriptor_, POLLIN, 0};;) {
    context.poll();
    if (poll(&waiting, 1, kWaitMilliseconds) <= 0) continue;
    const ssize_t count = ::read(descriptor_, block.data(), block.size());
    if (count >= 0) {
      bytes.append(block.data(), count);
      return count > 0;
    }
    if (errno != EINTR && errno != EAGAIN) fail_to_read(path_);
  }
}

std::string display_name(const std::string& path) { return path == "-" ? "standard input" : path; }

Bytes::Bytes(const std::string& path, Context& context) : path_(path) {
  InputFile file(path);
  struct stat status{};
  if (fstat(file.descriptor(), &status) != 0) fail_to_read(path);
  if (S_ISREG(status.st_mode) && status.st_size > 0 && lseek(file.descriptor(), 0, SEEK_CUR) == 0) {
    size_ = status.st_size;
    return;
  }
  std::string content;
  while (file.read_some(content, context)) {
  }
  *this = Bytes(std::move(content));
}

Bytes::Bytes(std::string content)
    : content_(std::make_shared<const std::string>(std::move(content))),
      size_(std::ssize(*content_)) {}

void Bytes::read(Range range, std::string& buffer) const {
  range = {std::min(range.begin, size_), std::min(range.end, size_)};
  if (content_) {
    buffer.assign(*content_, range.begin, range.size());
    return;
  }
  buffer.resize(range.size());
  const InputFile file(path_);
  for (Index done = 0; done < range.size();) {
    const ssize_t count =
        pread(file.descriptor(), buffer.data() + done, range.size() - done, range.begin + done);
    if (count < 0 && errno != EINTR) fail_to_read(path_);
    require(count != 0, "{} became shorter while it was being read", display_name(path_));
    done += std::max<Index>(count, 0);
  }
}

std::string Bytes::read(Range range) const {
  std::string buffer;
  read(range, buffer);
  return buffer;
}

std::shared_ptr<const char> Bytes::map() const {
  if (content_) return {content_, content_->data()};
  void* start = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, InputFile(path_).descriptor(), 0);
  if (start == MAP_FAILED) fail_to_read(path_);
  return {static_cast<char*>(start), [size = size_](char* memory) { munmap(memory, size); }};
}

}  // namespace robsid::io
