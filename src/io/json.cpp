#include "io/json.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "core/require.hpp"

namespace robsid {
namespace {

std::string compact_json(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void append_json(const Json& value, const std::string& margin, std::string& text) {
  if (!value.is_structured() || value.empty()) {
    text += compact_json(value);
    return;
  }
  const auto all_are = [&](auto is_so) {
    return value.is_array() && std::all_of(value.begin(), value.end(), is_so);
  };
  // Numbers hold no commas, and a dump per entry would take most of the time.
  if (all_are([](const Json& entry) { return entry.is_number(); })) {
    for (const char letter : compact_json(value)) {
      text += letter;
      if (letter == ',') text += ' ';
    }
    return;
  }
  const bool flat = all_are([](const Json& entry) { return !entry.is_structured(); });
  const std::string inner = margin + "  ";
  text += value.is_object() ? '{' : '[';
  for (auto entry = value.begin(); entry != value.end(); ++entry) {
    if (entry != value.begin()) text += flat ? ", " : ",";
    if (!flat) text += '\n' + inner;
    if (value.is_object()) text += compact_json(entry.key()) + ": ";
    append_json(*entry, inner, text);
  }
  if (!flat) text += '\n' + margin;
  text += value.is_object() ? '}' : ']';
}

}  // namespace

Json json_rows(MatrixView matrix) {
  Json rows = Json::array();
  for (Index row = 0; row < matrix.rows; ++row) {
    Json& entries = rows.emplace_back(Json::array());
    for (Index col = 0; col < matrix.cols; ++col) entries.push_back(matrix(row, col));
  }
  return rows;
}

Json json_list(const Vector& values) { return std::vector<double>(values.begin(), values.end()); }

std::string dump_json(const Json& value) {
  std::string text;
  append_json(value, "", text);
  return text + '\n';
}

std::string dump_json_line(const Json& value) { return compact_json(value) + '\n'; }

Json parse_json(std::string_view text) {
  // Copying a value recurses, so unbounded nesting could overflow the stack.
  constexpr int kDeepest = 32;
  std::array<std::set<std::string>, kDeepest + 2> keys_by_depth;
  const auto check = [&](int depth, Json::parse_event_t event, Json& value) {
    require(depth <= kDeepest, "it is nested more than {} deep", int{kDeepest});
    if (event == Json::parse_event_t::object_start) keys_by_depth[depth + 1].clear();
    // The parser would let the later of two values replace the earlier unseen.
    if (event == Json::parse_event_t::key &&
        !keys_by_depth[depth].insert(value.get<std::string>()).second) {
      refuse("the key {} occurs twice in one object", compact_json(value));
    }
    return true;
  };
  try {
    return Json::parse(text.begin(), text.end(), check, /*allow_exceptions=*/true,
                       /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    refuse("it is not valid JSON ({})", cause.substr(0, cause.find("; last read")));
  }
}

JsonField::JsonField(const Json& value, std::string name)
    : value_(&value), name_(std::move(name)) {}

void JsonField::must_be(bool holds, std::string_view rule) const {
  if (!holds) refuse("{} must be {}", name_.empty() ? "it" : '"' + name_ + '"', rule);
}

bool JsonField::has(const std::string& key) const {
  return value_->contains(key) && !value_->at(key).is_null();
}

JsonField JsonField::operator[](const std::string& key) const {
  must_be(value_->is_object(), "an object");
  std::string name = name_.empty() ? key : name_ + '.' + key;
  require(value_->contains(key), "\"{}\" is missing", name);
  return JsonField(value_->at(key), std::move(name));
}

std::vector<std::string> JsonField::keys() const {
  must_be(value_->is_object(), "an object");
  std::vector<std::string> keys;
  for (const auto& item : value_->items()) keys.push_back(item.key());
  return keys;
}

void JsonField::must_be_list(std::optional<Index> count) const {
  must_be(value_->is_array(), "a list");
  if (count && std::ssize(*value_) != *count) {
    refuse("\"{}\" has {} entries, but must have {}", name_, value_->size(), *count);
  }
}

std::vector<JsonField> JsonField::entries(std::optional<Index> count) const {
  must_be_list(count);
  std::vector<JsonField> fields;
  fields.reserve(value_->size());
  for (const Json& entry : *value_) {
    fields.emplace_back(entry, fmt::format("{}[{}]", name_, fields.size()));
  }
  return fields;
}

bool JsonField::flag() const {
  must_be(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

double JsonField::number() const {
  must_be(value_->is_number(), "a finite number");
  return value_->get<double>();
}

Index JsonField::integer(Index least, Index most) const {
  const auto within = [&](double value) {
    return value >= static_cast<double>(least) && value <= static_cast<double>(most);
  };
  must_be(value_->is_number() && within(number()) && number() == std::floor(number()),
          fmt::format("a whole number from {} to {}", least, most));
  return value_->get<Index>();
}

std::string JsonField::text() const {
  must_be(value_->is_string(), "text");
  return value_->get<std::string>();
}

std::vector<std::string> JsonField::texts() const {
  std::vector<std::string> values;
  for (const JsonField& entry : entries()) values.push_back(entry.text());
  return values;
}

Vector JsonField::vector(Index size) const {
  must_be_list(size);
  Vector values(size);
  for (Index index = 0; index < size; ++index) {
    // An entry gets its name only for the error.
    const Json& entry = (*value_)[index];
    values[index] = entry.is_number() ? entry.get<double>() : entries()[index].number();
  }
  return values;
}

Matrix JsonField::matrix(Index rows, Index cols) const {
  // The rows are read first, so that a damaged size cannot ask for memory that no data backs.
  std::vector<Vector> read;
  for (const JsonField& row : entries(rows)) read.push_back(row.vector(cols));
  Matrix values(rows, cols);
  for (Index row = 0; row < rows; ++row) values.row(row) = read[row].transpose();
  return values;
}

}  // namespace robsid
