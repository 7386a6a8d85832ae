#include "io/bytes.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <limits>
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

Bytes::Bytes(const std::string& path, Spool& spool, Context& context) : path_(path) {
  InputFile file(path);
  struct stat status{};
  if (fstat(file.descriptor(), &status) != 0) fail_to_read(path);
  if (S_ISREG(status.st_mode) && status.st_size > 0 && lseek(file.descriptor(), 0, SEEK_CUR) == 0) {
    size_ = status.st_size;
    return;
  }
  for (std::string piece; file.read_some(piece, context); piece.clear()) spool.append(piece);
  *this = spool.take();
}

Bytes::Bytes(std::string content)
    : content_(std::make_shared<const std::string>(std::move(content))),
      size_(std::ssize(*content_)) {}

Bytes::Bytes(std::shared_ptr<const ScratchFile> file, Range range)
    : scratch_(std::move(file)), start_(range.begin), size_(range.size()) {}

void Bytes::read(Range range, std::string& buffer) const {
  range = {std::min(range.begin, size_), std::min(range.end, size_)};
  if (content_) {
    buffer.assign(*content_, range.begin, range.size());
    return;
  }
  buffer.resize(range.size());
  if (scratch_) {
    scratch_->read(start_ + range.begin, buffer.data(), range.size());
    return;
  }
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

Spool::Spool(Index memory) : room_(memory > 0 ? memory : std::numeric_limits<Index>::max()) {}

void Spool::append(std::string_view bytes) {
  content_ += bytes;
  room_ -= std::ssize(bytes);
  if (room_ >= 0) return;
  if (!file_) file_ = std::make_shared<ScratchFile>();
  file_->write(written_.end, content_.data(), std::ssize(content_));
  written_.end += std::ssize(content_);
  std::string().swap(content_);
}

Bytes Spool::take() {
  if (!file_) return Bytes(std::exchange(content_, {}));
  return {file_, std::exchange(written_, {written_.end, written_.end})};
}

}  // namespace robsid::io
