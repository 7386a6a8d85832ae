#pragma once

#include <iconv.h>

#include <string>
#include <string_view>

namespace robsid::io {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Turns bytes into UTF-8 with iconv.
class Decoder {
 public:
  /// Throws InputError if iconv does not know `encoding`.
  explicit Decoder(const std::string& encoding);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { iconv_close(handle_); }

  /// Moves what it can from `bytes` to the end of `text`; a character that is cut short stays.
  /// Returns false at bytes that do not decode.
  bool decode(std::string_view& bytes, std::string& text);

 private:
  iconv_t handle_;
};

/// How much of the start of `bytes` is UTF-8 text.
std::size_t text_prefix(std::string_view bytes);

/// Why bytes are refused, and what to do about it.
std::string not_text_message(std::string_view encoding = {});

/// Some of the user's text in quotes, short and printable, for a message.
std::string excerpt(std::string_view text);

}  // namespace robsid::io
