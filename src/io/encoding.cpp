#include "io/encoding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>

#include "core/require.hpp"

namespace robsid::io {

Decoder::Decoder(const std::string& encoding) : handle_(iconv_open("UTF-8", encoding.c_str())) {
  require(reinterpret_cast<std::intptr_t>(handle_) != -1,
          "the encoding \"{}\" is not known; `iconv -l` lists the names", encoding);
}

bool Decoder::decode(std::string_view& bytes, std::string& text) {
  char* from = const_cast<char*>(bytes.data());  // iconv does not write to it.
  std::size_t left = bytes.size();
  int cause = E2BIG;
  while (cause == E2BIG) {
    std::size_t room = left + left / 8 + 16;
    text.resize(text.size() + room);
    char* to = text.data() + text.size() - room;
    cause = iconv(handle_, &from, &left, &to, &room) == static_cast<std::size_t>(-1) ? errno : 0;
    text.resize(text.size() - room);
  }
  bytes.remove_prefix(bytes.size() - left);
  return cause != EILSEQ;
}

std::size_t text_prefix(std::string_view bytes) {
  bytes = bytes.substr(0, bytes.find('\0'));
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; }))
    return bytes.size();
  std::string_view rest = bytes;
  std::string text;
  Decoder("UTF-8").decode(rest, text);
  return bytes.size() - rest.size();
}

std::string not_text_message(std::string_view encoding) {
  return fmt::format(
      "these bytes are not {} text; unless the file is binary, name its encoding, as in "
      "--encoding windows-1252 or --encoding utf-16",
      encoding.empty() ? "UTF-8" : encoding);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string shown(text.substr(0, text_prefix(text.substr(0, kLongest))));
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' '; }, ' ');
  return fmt::format("\"{}{}\"", shown, shown.size() < text.size() ? "..." : "");
}

}  // namespace robsid::io
