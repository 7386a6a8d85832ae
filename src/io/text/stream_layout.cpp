#include "io/text/stream_layout.hpp"

#include <algorithm>
#include <utility>

#include "core/characters.hpp"
#include "core/require.hpp"
#include "io/encoding.hpp"
#include "io/log/checks.hpp"
#include "io/log/log_source.hpp"
#include "io/log/time_column.hpp"
#include "io/log/time_reading.hpp"
#include "io/text/header.hpp"
#include "io/text/separator.hpp"
#include "io/time/model_format.hpp"

namespace robsid::io {
namespace {

constexpr std::size_t kMostEarlierLines = 1'000;
// A few lines of notes may hold numbers, as "Rate,100" does.
constexpr int kMostMismatches = 20;

Line split_line(std::string_view sealed, char separator) {
  const std::vector<Line> lines = split_lines(sealed, 0, separator);
  return lines.empty() ? Line() : lines.front();
}

}  // namespace

StreamLayoutFinder::StreamLayoutFinder(Model model, LogOptions options)
    : model_(std::move(model)), options_(std::move(options)), missing_(options_.missing) {}

StreamLayout StreamLayoutFinder::layout_of(const Line& row, char separator,
                                           const std::vector<std::string>& names) const {
  std::vector<Cells> cells(std::max(filled_width(row.cells), names.size()), {""});
  for (std::size_t col = 0; col < filled_width(row.cells); ++col) cells[col] = {row.cells[col]};
  LogOptions options = options_;
  const Clock& clock = model_.clock;
  // The model's format comes first wherever it reads the stamp.
  if (options.time_format.empty()) options.time_format = clock.format;
  StreamLayout layout{.dialect = {separator, earlier_lines_, cells.size() == 1},
                      .columns = profile_columns(cells, separator, options)};
  for (std::size_t col = 0; col < names.size(); ++col) layout.columns[col].name = names[col];
  make_names_distinct(layout.columns);
  const Roles roles = roles_for(model_, layout.columns, options_, "");
  require_readable(roles, layout.columns);
  std::string format;
  if (roles.time) {
    const std::vector<std::string> formats = time_formats(
        layout.columns, roles, with_model_format(options_, clock, layout.columns, roles));
    const auto usual = std::ranges::find(formats, clock.format);
    format = usual == formats.end() ? formats.front() : *usual;
  }
  layout.request = make_request(
      roles, format, roles.time ? time_origin(layout.columns[*roles.time], TimeFormat(format)) : 0);
  return layout;
}

std::optional<StreamLayout> StreamLayoutFinder::try_separator(std::string_view line,
                                                              char separator) {
  const Line row = split_line(line, separator);
  const RowShape shape = find_shape({&row, 1}, missing_);
  const bool has_number = std::ranges::any_of(
      row.cells, [&](auto cell) { return classify(cell, missing_) == CellKind::kNumber; });
  if (!has_number || (row.cells.size() == 1 && separator != kBlanks)) return std::nullopt;
  std::vector<std::vector<std::string>> headers;
  for (std::string earlier : earlier_lines_) {
    const Line candidate = split_line(seal(earlier), separator);
    auto names = fitting_names(candidate, shape, separator);
    const auto is_text = [&](const std::string& name) {
      return classify(name, missing_) == CellKind::kText;
    };
    if (names && std::ranges::any_of(*names, is_text)) headers.push_back(std::move(*names));
  }
  if (headers.empty()) {
    if (std::ranges::count(shape.kinds, CellKind::kText) > 0) return std::nullopt;
    headers.emplace_back();
  }
  for (const std::vector<std::string>& names : headers) {
    try {
      return layout_of(row, separator, names);
    } catch (const InputError& error) {
      if (&names == &headers.front()) mismatch_ = error.what();
    }
  }
  // A line of values alone is no note, so waiting longer would not help.
  mismatches_ += std::ranges::count(shape.kinds, CellKind::kText) > 0 ? 1 : kMostMismatches / 2;
  return std::nullopt;
}

std::optional<StreamLayout> StreamLayoutFinder::first_layout(std::string_view line) {
  take(line, kByteOrderMark);
  require(text_prefix(line) == line.size(), "{}", not_text_message());
  const std::string_view text = line.substr(0, line.size() - 1);
  if (trim(text).empty()) return std::nullopt;
  const int before = mismatches_;
  for (const char separator : options_.separator.empty()
                                  ? std::vector(kSeparators.begin(), kSeparators.end())
                                  : std::vector{parse_separator(options_.separator)}) {
    if (auto layout = try_separator(line, separator)) return layout;
    if (mismatches_ > before) break;
  }
  require(mismatches_ < kMostMismatches, "{}", mismatch_);
  earlier_lines_.emplace_back(text);
  require(earlier_lines_.size() <= kMostEarlierLines,
          "there is no row of numbers in the first {} lines", kMostEarlierLines);
  return std::nullopt;
}

std::optional<StreamLayout> StreamLayoutFinder::revised(const StreamLayout& layout,
                                                        std::string_view line) const {
  const Line row = split_line(line, layout.dialect.separator);
  if (row.cells.size() < layout.columns.size() || filled_width(row.cells) > layout.columns.size())
    return std::nullopt;
  std::vector<std::string> names;
  for (const Profile& column : layout.columns) names.push_back(column.name);
  try {
    return layout_of(row, layout.dialect.separator, names);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void StreamLayoutFinder::require_no_rows() const { require(mismatch_.empty(), "{}", mismatch_); }

}  // namespace robsid::io
