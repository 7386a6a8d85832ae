#pragma once

#include "core/require.hpp"
#include "io/json.hpp"
#include "robsid/files.hpp"

namespace robsid {

/// read(the document in `text`). Its errors say that `source` could not be read as `kind`.
template <class Read>
auto read_json_text(std::string_view text, std::string_view kind, const Read& read,
                    std::string_view source = "the text") {
  try {
    const Json document = parse_json(text);
    return read(JsonField(document));
  } catch (const InputError& error) {
    refuse("cannot read {} as {}: {}", source, kind, error.what());
  }
}

template <class Read>
auto read_json_file(const std::filesystem::path& path, std::string_view kind, const Read& read) {
  return read_json_text(read_file(path), kind, read, '"' + path.string() + '"');
}

}  // namespace robsid
