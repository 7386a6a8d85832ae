#include "io/binary/npy.hpp"

#include <charconv>
#include <utility>
#include <vector>

#include "core/require.hpp"
#include "io/binary/python_literal.hpp"
#include "io/binary/scalar_type.hpp"
#include "io/encoding.hpp"

namespace robsid::io {
namespace {

/// A part of each element of the array. A plain number is one field, without a name.
struct Field {
  std::string name{};
  std::string type{};
  Index bytes = 0;  ///< Of one value.
  Index count = 1;  ///< A field may be a vector.

  [[nodiscard]] bool is_text() const { return type[1] == 'U' || type[1] == 'S'; }
  [[nodiscard]] bool is_padding() const { return type[1] == 'V' && name.empty(); }
  [[nodiscard]] const char* encoding() const {
    if (type[1] != 'U') return "ISO-8859-1";
    return type[0] == '>' ? "UTF-32BE" : "UTF-32LE";
  }
};

class NpyHeader {
 public:
  NpyHeader(const Bytes& bytes, const std::string& name) : name_(name), file_bytes_(bytes.size()) {
    const Literal header = parse_literal(read_text(bytes)).value_or(Literal());
    const Literal* description = header.find("descr");
    const Literal* order = header.find("fortran_order");
    const Literal* sizes = header.find("shape");
    if (description == nullptr || order == nullptr || sizes == nullptr) refuse_as_damaged();
    by_columns = order->text == "True";
    for (const Literal& size : sizes->items) shape.push_back(read_size(size.text));
    if (!description->is_sequence) fields.push_back(plain_field("", description->text));
    for (const Literal& field : description->items) fields.push_back(record_field(field.items));
  }

  std::vector<Index> shape;
  std::vector<Field> fields;
  bool by_columns = false;
  Index end = 0;  ///< Where the data start.

 private:
  [[noreturn]] void refuse_as_damaged() const { refuse("{} has a damaged .npy header", name_); }

  std::string read_text(const Bytes& bytes) {
    const std::string start = bytes.read({0, 12});
    require(start.size() == 12, "{} is cut short", name_);
    const int version = static_cast<unsigned char>(start[6]);
    require(version >= 1 && version <= 3, "{} has .npy version {}, and robsid reads 1 to 3", name_,
            version);
    const Index length_bytes = version == 1 ? 2 : 4;
    Index length = 0;
    for (Index place = length_bytes; place-- > 0;) {
      length = 256 * length + static_cast<unsigned char>(start[8 + place]);
    }
    end = 8 + length_bytes + length;
    require(end <= file_bytes_, "{} is cut short", name_);
    const std::string raw = bytes.read({end - length, end});
    std::string_view rest = raw;
    std::string text;
    Decoder(version < 3 ? "ISO-8859-1" : "UTF-8").decode(rest, text);
    return text;
  }

  [[nodiscard]] Index read_size(std::string_view digits) const {
    Index size = -1;
    std::from_chars(digits.data(), digits.data() + digits.size(), size);
    if (size < 0) refuse_as_damaged();
    require(size <= file_bytes_, "{} is cut short", name_);
    return size;
  }

  [[nodiscard]] Field plain_field(std::string name, const std::string& type) const {
    if (type.size() < 2) refuse_as_damaged();
    Field field{std::move(name), type};
    field.bytes = field.is_text() || field.is_padding()
                      ? read_size(type.substr(2)) * (type[1] == 'U' ? 4 : 1)
                      : ScalarType(type, name_).bytes();
    return field;
  }

  /// From (name, type) or (name, type, shape), where the name may be (title, name).
  [[nodiscard]] Field record_field(const std::vector<Literal>& parts) const {
    if (parts.size() < 2) refuse_as_damaged();
    const std::string& name = (parts[0].items.empty() ? parts[0] : parts[0].items.back()).text;
    require(!parts[1].is_sequence && (parts.size() == 2 || parts[2].items.size() == 1),
            "{}: the field {} holds records or a matrix, but must be a value or a vector", name_,
            excerpt(name));
    Field field = plain_field(name, parts[1].text);
    if (parts.size() > 2) field.count = read_size(parts[2].items[0].text);
    return field;
  }

  const std::string& name_;
  Index file_bytes_;
};

/// Adds the columns of the elements that start at `offset` and lie `stride` bytes apart.
void add_columns(StoredTable& stored, const std::vector<Field>& fields, Index offset,
                 Index stride) {
  for (const Field& field : fields) {
    const bool holds_values = !field.is_padding() && field.bytes > 0;
    for (Index entry = 0; holds_values && entry < field.count; ++entry) {
      require_few_enough_columns(std::ssize(stored.places) + 1, stored.table.name);
      stored.table.columns.push_back(
          {.name = field.name + (field.count > 1 ? std::to_string(entry + 1) : ""),
           .type = field.is_text() ? "" : field.type,
           .stride = stride});
      stored.places.push_back({offset + entry * field.bytes, field.bytes, field.encoding()});
    }
    offset += field.count * field.bytes;
  }
}

}  // namespace

StoredTable read_npy(const Bytes& bytes, const std::string& name, bool transpose) {
  const NpyHeader header(bytes, name);
  const std::vector<Index>& shape = header.shape;
  Index cols = shape.size() == 2 ? shape[1] : 1;
  require(shape.size() == 1 || shape.size() == 2,
          "{} has {} dimensions; a log has two, with time along the first", name, shape.size());
  require(cols == 1 || header.fields.size() <= 1,
          "{} is a matrix of records; a log has one record per row", name);
  Index rows = shape[0];
  Index element_bytes = 0;
  for (const Field& field : header.fields) {
    require(field.bytes == 0 || field.count <= (bytes.size() - element_bytes) / field.bytes,
            "{} is cut short", name);
    element_bytes += field.count * field.bytes;
  }
  require(rows > 0 && cols > 0 && element_bytes > 0, "{} has no data", name);
  require(rows <= (bytes.size() - header.end) / element_bytes / cols, "{} is cut short", name);
  const Index end = header.end + rows * cols * element_bytes;
  // numpy.save appends to an open file, and reading only the first array would lose rows.
  require(bytes.read({end, end + std::ssize(kNpyMagic)}) != kNpyMagic,
          "{} holds several arrays; join them, or save each in a file of its own", name);

  Index row_stride = element_bytes * (header.by_columns ? 1 : cols);
  Index col_stride = element_bytes * (header.by_columns ? rows : 1);
  if (transpose) {
    require(header.fields.size() == 1 && header.fields[0].name.empty(),
            "{} has named columns, and only text or one matrix can be transposed", name);
    std::swap(rows, cols);
    std::swap(row_stride, col_stride);
  }
  require_few_enough_columns(cols, name);
  StoredTable stored{.table = {.name = name, .rows = rows}, .file = bytes};
  for (Index col = 0; col < cols; ++col) {
    add_columns(stored, header.fields, header.end + col * col_stride, row_stride);
  }
  return stored;
}

}  // namespace robsid::io
