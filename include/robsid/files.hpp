#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "robsid/errors.hpp"

namespace robsid {

/// A path that cannot be opened, such as a missing file or folder.
class FileError : public InputError {
 public:
  /// `action` is a verb such as "read".
  FileError(std::string_view action, std::filesystem::path path, std::error_code code);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::error_code code() const { return code_; }

 private:
  std::filesystem::path path_;
  std::error_code code_;
};

/// A file that appears whole or not at all: what was at the path stays until commit() succeeds.
/// Symbolic links are followed and permissions are kept. A pipe or a device is written directly.
class AtomicFile {
 public:
  /// Throws FileError if `path` cannot be written.
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  /// Discards what was not committed.
  ~AtomicFile();

  /// These two throw std::system_error if the device fails or is full. commit() comes last.
  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path target_;
  std::filesystem::path draft_;  ///< Empty once committed, and for a pipe or a device.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
};

/// Writes a whole AtomicFile.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// The bytes of a file. Throws FileError if it cannot be read.
std::string read_file(const std::filesystem::path& path);

/// Throws InputError if writing `output` would replace one of `others`, under whatever name.
void require_distinct_output(const std::filesystem::path& output,
                             std::span<const std::filesystem::path> others);

}  // namespace robsid
