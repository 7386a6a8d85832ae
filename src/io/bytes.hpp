#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/context.hpp"
#include "core/scratch_file.hpp"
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

class Spool;

/// The content of a log, which threads may read at any offset. It keeps no file open, so a log may
/// come in thousands of files.
class Bytes {
 public:
  /// A regular file stays on disk. A pipe is read to its end now, into `spool`.
  Bytes(const std::string& path, Spool& spool, Context& context);
  explicit Bytes(std::string content);
  Bytes(std::shared_ptr<const ScratchFile> file, Range range);

  [[nodiscard]] Index size() const { return size_; }

  /// Replaces `buffer` with the bytes of `range`, or with those that there are.
  void read(Range range, std::string& buffer) const;
  [[nodiscard]] std::string read(Range range) const;

 private:
  std::string path_;
  std::shared_ptr<const std::string> content_;
  std::shared_ptr<const ScratchFile> scratch_;
  Index start_ = 0;  // in the scratch file
  Index size_ = 0;
};

/// Collects contents that are in no file, one after another: in memory for as long as all of them
/// together are small enough, and then in one scratch file.
class Spool {
 public:
  /// `memory` is 0 for no limit.
  explicit Spool(Index memory);

  void append(std::string_view bytes);
  /// All that was appended since the last call.
  Bytes take();

 private:
  Index room_;
  std::string content_;
  std::shared_ptr<ScratchFile> file_;
  Range written_;
};

}  // namespace robsid::io
