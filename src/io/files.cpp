#include "robsid/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <random>
#include <utility>

#include "core/require.hpp"

namespace robsid {
namespace {

std::error_code last_system_error() { return {errno, std::generic_category()}; }

/// Where `path` leads, even if nothing is there yet.
std::filesystem::path link_target(std::filesystem::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int link = 0; link < kMostLinks && std::filesystem::is_symlink(path, error); ++link) {
    path = path.parent_path() / std::filesystem::read_symlink(path, error);
  }
  const std::filesystem::path full =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : full;
}

std::string descriptor_path(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

/// A file without a name, where the system has such: not even a kill can leave it behind.
std::FILE* open_draft(const std::filesystem::path& draft) {
#ifdef O_TMPFILE
  const int unnamed = open(draft.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (unnamed >= 0) {
    const bool can_be_named = access(descriptor_path(unnamed).c_str(), F_OK) == 0;
    if (std::FILE* stream = can_be_named ? fdopen(unnamed, "wb") : nullptr) return stream;
    close(unnamed);
  }
#endif
  return std::fopen(draft.c_str(), "wbxe");
}

/// Gives a draft its name if it has none. Only a rename can replace a file, so it needs one
/// briefly.
bool name_draft(int descriptor, const std::filesystem::path& draft) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return false;
  return status.st_nlink > 0 || linkat(AT_FDCWD, descriptor_path(descriptor).c_str(), AT_FDCWD,
                                       draft.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace

FileError::FileError(std::string_view action, std::filesystem::path path, std::error_code code)
    : InputError(fmt::format("cannot {} \"{}\": {}", action, path.string(), code.message())),
      path_(std::move(path)),
      code_(code) {}

AtomicFile::AtomicFile(const std::filesystem::path& path)
    : target_(path), stream_(nullptr, std::fclose) {
  std::error_code ignored;
  const std::filesystem::file_status existing = std::filesystem::status(path, ignored);
  if (path.empty() || (exists(existing) && !is_regular_file(existing))) {
    stream_.reset(std::fopen(path.c_str(), "wbe"));
  } else if (!exists(existing) || access(path.c_str(), W_OK) == 0) {
    target_ = link_target(path);
    draft_ = target_.parent_path() / fmt::format(".robsid-{:08x}.tmp", std::random_device()());
    stream_.reset(open_draft(draft_));
  }
  if (!stream_) {
    const std::error_code cause = last_system_error();
    throw FileError("write", path, cause);
  }
  if (is_regular_file(existing))
    fchmod(fileno(stream_.get()), static_cast<mode_t>(existing.permissions()));
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  if (!draft_.empty()) std::filesystem::remove(draft_, ignored);
}

void AtomicFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) fail();
}

void AtomicFile::commit() {
  if (std::fflush(stream_.get()) != 0) fail();
  if (draft_.empty()) return;
  if (fsync(fileno(stream_.get())) != 0 || !name_draft(fileno(stream_.get()), draft_)) fail();
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  draft_.clear();
}

void AtomicFile::fail() const {
  const std::error_code cause = last_system_error();
  throw std::system_error(cause, fmt::format("cannot write \"{}\"", target_.string()));
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

std::string read_file(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "rbe"),
                                                               std::fclose);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (stream && std::feof(stream.get()) == 0 && std::ferror(stream.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stream.get()));
  }
  if (!stream || std::ferror(stream.get()) != 0) {
    const std::error_code cause = last_system_error();
    throw FileError("read", path, cause);
  }
  return bytes;
}

void require_distinct_output(const std::filesystem::path& output,
                             std::span<const std::filesystem::path> others) {
  std::error_code ignored;
  if (output.empty() || std::filesystem::is_other(output, ignored)) return;
  for (const std::filesystem::path& other : others) {
    require(!equivalent(output, other, ignored) && link_target(output) != link_target(other),
            "writing \"{}\" would replace \"{}\"; choose another name", output.string(),
            other.string());
  }
}

}  // namespace robsid
