#include "io/binary/npy.hpp"

#include <charconv>
#include <vector>

#include "core/characters.hpp"
#include "core/require.hpp"
#include "io/binary/scalar_type.hpp"
#include "io/encoding.hpp"
#include "io/text/cells.hpp"

namespace robsid::io {
namespace {

/// What follows `key` in the header, which is a Python dictionary.
std::string_view header_value(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  return colon == std::string_view::npos ? "" : trim(header.substr(colon + 1));
}

/// The strings in single quotes.
std::vector<std::string> header_strings(std::string_view text) {
  std::vector<std::string> strings;
  for (std::size_t open = 0; (open = text.find('\'')) != std::string_view::npos;) {
    const std::size_t close = text.find('\'', open + 1);
    if (close == std::string_view::npos) break;
    strings.emplace_back(text.substr(open + 1, close - open - 1));
    text.remove_prefix(close + 1);
  }
  return strings;
}

std::vector<Index> header_shape(std::string_view header) {
  std::string_view tuple = header_value(header, "'shape'");
  if (!take(tuple, "(")) return {};
  std::vector<Index> shape;
  for (const std::string& size : split_list(tuple.substr(0, tuple.find(')')))) {
    std::from_chars(size.data(), size.data() + size.size(), shape.emplace_back(-1));
  }
  return shape;
}

/// The names and types of the fields of one element; a plain number has one, without a name.
std::vector<Column> element_fields(std::string_view header, const std::string& name) {
  const std::string_view description = header_value(header, "'descr'");
  const bool is_record = description.starts_with('[');
  const std::string_view list = description.substr(0, is_record ? description.find(")]") : 16);
  const std::vector<std::string> strings = header_strings(list);
  require(strings.size() >= (is_record ? 2 : 1), "{} has a damaged .npy header", name);
  if (!is_record) return {{.type = strings[0]}};
  require(
      list.find("', (") == std::string_view::npos && list.find("', [") == std::string_view::npos,
      "{} holds nested records; each field must be one number", name);
  std::vector<Column> fields;
  for (std::size_t index = 0; index + 1 < strings.size(); index += 2) {
    fields.push_back({.name = strings[index], .type = strings[index + 1]});
  }
  return fields;
}

/// The header's text and the offset of the data.
std::pair<std::string, Index> read_header(const Bytes& bytes, const std::string& name) {
  const std::string start = bytes.read({0, 12});
  require(start.size() == 12, "{} is cut short", name);
  const Index length_bytes = start[6] == 1 ? 2 : 4;
  Index length = 0;
  for (Index place = length_bytes; place-- > 0;) {
    length = 256 * length + static_cast<unsigned char>(start[8 + place]);
  }
  const Range header{8 + length_bytes, 8 + length_bytes + length};
  require(header.end <= bytes.size(), "{} is cut short", name);
  const std::string raw = bytes.read(header);
  std::string_view rest = raw;
  std::string text;
  Decoder(start[6] < 3 ? "ISO-8859-1" : "UTF-8").decode(rest, text);
  return {text, header.end};
}

}  // namespace

Table read_npy(const Bytes& bytes, const std::string& name) {
  const auto [header, data_offset] = read_header(bytes, name);
  const std::vector<Index> shape = header_shape(header);
  std::vector<Column> fields = element_fields(header, name);
  require(shape.size() == 1 || (shape.size() == 2 && fields.size() == 1),
          "{} has {} dimensions; a log has two, with time along the first", name, shape.size());
  const Index rows = shape[0];
  const Index cols = shape.size() == 2 ? shape[1] : 1;
  require(rows > 0 && cols > 0, "{} has no data", name);

  const auto content = bytes.map();
  Index element_bytes = 0;
  for (const Column& field : fields) element_bytes += ScalarType(field.type, name).bytes();
  require(rows <= (bytes.size() - data_offset) / element_bytes / cols, "{} is cut short", name);
  const bool by_columns = header_value(header, "'fortran_order'").starts_with("True");
  Table table{.name = name, .rows = rows, .owner = content};
  const char* next = content.get() + data_offset;
  for (Index col = 0; col < cols; ++col) {
    for (Column field : fields) {
      field.data = next;
      field.stride = by_columns ? element_bytes : element_bytes * cols;
      next += ScalarType(field.type, name).bytes() * (by_columns && cols > 1 ? rows : 1);
      table.columns.push_back(std::move(field));
    }
  }
  return table;
}

}  // namespace robsid::io
