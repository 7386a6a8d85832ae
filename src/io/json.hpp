#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "robsid/types.hpp"

namespace robsid {

using Json = nlohmann::ordered_json;

/// A list of rows. Values that are not finite are written as null.
Json json_rows(MatrixView matrix);
Json json_list(const Vector& values);

template <class Value>
Json json_or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// Indented text in which a list of plain values stays on one line. It ends with a newline.
std::string dump_json(const Json& value);

/// The same on a single line.
std::string dump_json_line(const Json& value);

/// Throws InputError, giving the line and column, if `text` is not JSON.
Json parse_json(std::string_view text);

/// A value in a document that is being read. Whatever is missing or of the wrong type or size
/// throws an InputError that names the field.
class JsonField {
 public:
  explicit JsonField(const Json& value, std::string name = {});

  [[nodiscard]] bool has(const std::string& key) const;  ///< Present, and not null.
  [[nodiscard]] JsonField operator[](const std::string& key) const;
  /// The keys of an object, in the order written.
  [[nodiscard]] std::vector<std::string> keys() const;
  /// The entries of a list, which must be `count` if that is given.
  [[nodiscard]] std::vector<JsonField> entries(std::optional<Index> count = {}) const;

  [[nodiscard]] const Json& json() const { return *value_; }
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] Index integer(Index least, Index most) const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] Vector vector(Index size) const;
  [[nodiscard]] Matrix matrix(Index rows, Index cols) const;

  /// Throws "<field> must be <rule>" unless the condition holds.
  void must_be(bool holds, std::string_view rule) const;

 private:
  void must_be_list(std::optional<Index> count) const;

  const Json* value_;
  std::string name_;
};

}  // namespace robsid
