#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace robsid::io {

inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

/// How one column writes its numbers.
struct NumberStyle {
  char decimal_mark = '.';
  /// Whether the other mark alone, as in 1,234, sets off thousands. Beside a decimal mark it always
  /// may, and so may spaces and apostrophes.
  bool has_groups = false;
  bool is_boolean = false;  ///< True and false are 1 and 0.
};

/// The finite number that the whole of `cell` spells, correctly rounded; kMissing if it overflows.
std::optional<double> parse_number(std::string_view cell, const NumberStyle& style);

/// The shortest spelling of a number that has no exponent.
std::string plain_digits(double number);

/// The cells that stand for no value: the usual ones, and the user's.
class MissingCells {
 public:
  explicit MissingCells(std::span<const std::string> more = {});

  /// Knows the words only. Numbers such as -999 may be spelled in many ways: see blank_out().
  [[nodiscard]] bool contains(std::string_view cell) const;
  void blank_out(std::span<double> values) const;

 private:
  std::vector<std::string> words_;
  std::vector<double> numbers_;
};

/// A number, kMissing, or nothing if the cell is neither.
std::optional<double> parse_cell(std::string_view cell, const NumberStyle& style,
                                 const MissingCells& missing);

enum class CellKind : unsigned char {
  kEmpty,      ///< Missing.
  kNumber,     ///< With either decimal mark.
  kBadNumber,  ///< Meant as a number: "1.O7", "12 V", "(3.5)".
  kStamp,      ///< A date or a clock time.
  kText,
};

CellKind classify(std::string_view cell, const MissingCells& missing);

/// The parts of "a, b", trimmed.
std::vector<std::string> split_list(std::string_view list);

}  // namespace robsid::io
