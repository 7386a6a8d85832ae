#include "core/scratch_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace robsid {

ScratchFile::ScratchFile() {
  // /tmp is often kept in memory.
  const char* chosen = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe): it is only read.
  folder_ = chosen != nullptr && *chosen != 0 ? chosen : "/var/tmp";
  std::string path = folder_ + "/robsid-XXXXXX";
  descriptor_ = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor_ < 0) fail("make");
  unlink(path.c_str());
}

ScratchFile::~ScratchFile() { close(descriptor_); }

void ScratchFile::write(Index offset, const void* data, Index bytes) {
  for (Index done = 0; done < bytes;) {
    const ssize_t count =
        pwrite(descriptor_, static_cast<const char*>(data) + done, bytes - done, offset + done);
    if (count < 0 && errno != EINTR) fail("write");
    done += std::max<Index>(count, 0);
  }
}

void ScratchFile::read(Index offset, void* data, Index bytes) const {
  for (Index done = 0; done < bytes;) {
    const ssize_t count =
        pread(descriptor_, static_cast<char*>(data) + done, bytes - done, offset + done);
    if (count == 0) errno = EIO;
    if (count <= 0 && errno != EINTR) fail("read");
    done += std::max<Index>(count, 0);
  }
}

void ScratchFile::fail(const char* action) const {
  const int cause = errno;
  throw std::system_error(
      cause, std::generic_category(),
      fmt::format("the log is larger than the memory limit and needs room on disk (TMPDIR names "
                  "the folder), but cannot {} a temporary file in {}",
                  action, folder_));
}

}  // namespace robsid
