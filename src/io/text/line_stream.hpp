#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/context.hpp"
#include "io/bytes.hpp"
#include "io/encoding.hpp"
#include "robsid/log.hpp"

namespace robsid::io {

/// The lines of a file or a pipe, each as soon as it has arrived.
class LineStream {
 public:
  LineStream(const std::string& path, const LogOptions& options);

  /// The next line with the first character of its line end, as seal() would leave it; empty at the
  /// end. It lasts until the next call.
  std::string_view next();

  /// Whether a line that is not blank has arrived, or the end.
  [[nodiscard]] bool ready() const;
  [[nodiscard]] Index line() const { return line_; }
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  void refill();

  std::string name_;
  std::string encoding_;
  InputFile file_;
  Context context_;
  std::optional<Decoder> decoder_;
  std::string undecoded_;
  std::string buffer_;     ///< Padded beyond `size_`.
  std::size_t size_ = 0;   ///< Of the text in the buffer.
  std::size_t whole_ = 0;  ///< Of its whole lines.
  std::size_t next_ = 0;
  Index line_ = 0;
  bool after_return_ = false;
  bool ended_ = false;
};

}  // namespace robsid::io
