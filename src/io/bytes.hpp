#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/context.hpp"
#include "robsid/types.hpp"

namespace robsid::io {

/// A file or, for "-", standard input, open for reading.
class InputFile {
 public:
  /// Throws FileError.
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  [[nodiscard]] int descriptor() const { return descriptor_; }

  /// Appends what has arrived, waiting for it if need be. Returns false at the end.
  bool read_some(std::string& bytes, Context& context);

 private:
  std::string path_;
  int descriptor_;
};

/// What messages call a path.
std::string display_name(const std::string& path);

/// The content of a log, which threads may read at any offset. It keeps no file open, so a log may
/// come in thousands of files.
class Bytes {
 public:
  /// A regular file stays on disk. A pipe is read to its end now.
  Bytes(const std::string& path, Context& context);
  explicit Bytes(std::string content);

  [[nodiscard]] Index size() const { return size_; }

  /// Replaces `buffer` with the bytes of `range`, or with those that there are.
  void read(Range range, std::string& buffer) const;
  [[nodiscard]] std::string read(Range range) const;

  /// All the bytes, without a copy.
  [[nodiscard]] std::shared_ptr<const char> map() const;

 private:
  std::string path_;
  std::shared_ptr<const std::string> content_;
  Index size_ = 0;
};

}  // namespace robsid::io
