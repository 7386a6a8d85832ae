#pragma once

#include <string>

#include "robsid/types.hpp"

namespace robsid {

/// A temporary file without a name, so that it vanishes however the process ends. Threads may use
/// different parts of it at once. All calls throw std::system_error, as when the disk is full.
class ScratchFile {
 public:
  ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  void write(Index offset, const void* data, Index bytes);
  void read(Index offset, void* data, Index bytes) const;

 private:
  [[noreturn]] void fail(const char* action) const;

  std::string folder_;
  int descriptor_ = -1;
};

}  // namespace robsid
