#include "identify/robust/survey.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "identify/robust/plateaus.hpp"
#include "identify/robust/quantile.hpp"

namespace robsid::robust {
namespace {

constexpr double kNoReading = std::numeric_limits<double>::infinity();

/// Returns how many readings repeat the one before.
Index measure_range(std::span<const double> values, ColumnSurvey& column) {
  const double* data = values.data();
  double low = std::isfinite(data[0]) ? data[0] : kNoReading;
  double high = std::isfinite(data[0]) ? data[0] : -kNoReading;
  double changes = 0;
  double repeats = 0;
#pragma omp simd reduction(min : low) reduction(max : high) reduction(+ : changes, repeats)
  for (std::size_t row = 1; row < values.size(); ++row) {
    const double value = data[row] + (data[row] - data[row]);  // An infinity becomes NaN.
    low = value < low ? value : low;
    high = value > high ? value : high;
    changes += std::abs(value - data[row - 1]) > 0 ? 1.0 : 0.0;
    repeats += value == data[row - 1] ? 1.0 : 0.0;
  }
  column.low = low;
  column.high = high;
  column.changes = static_cast<Index>(changes);
  return static_cast<Index>(repeats);
}

/// How many readings equal each of three values.
std::array<double, 3> count_equal(std::span<const double> values, std::array<double, 3> wanted) {
  const double* data = values.data();
  double first = 0;
  double second = 0;
  double third = 0;
#pragma omp simd reduction(+ : first, second, third)
  for (std::size_t row = 0; row < values.size(); ++row) {
    first += data[row] == wanted[0] ? 1.0 : 0.0;
    second += data[row] == wanted[1] ? 1.0 : 0.0;
    third += data[row] == wanted[2] ? 1.0 : 0.0;
  }
  return {first, second, third};
}

/// Whether `value` is read far more often than the levels next to it.
bool piles_up(std::span<const double> values, double value) {
  double below = -kNoReading;
  double above = kNoReading;
  for (const double other : values) {
    if (other < value) below = std::max(below, other);
    if (other > value) above = std::min(above, other);
  }
  const auto counts = count_equal(values, {value, below, above});
  return counts[0] >= 3 * std::max(counts[1], counts[2]);
}

void find_pins(std::span<const double> values, Index state, ColumnSurvey& column) {
  const std::array pins{column.low, column.high, 0.0};
  const auto counts = count_equal(values, pins);
  const std::size_t distinct = column.low < 0 && column.high > 0 ? 3 : 2;
  for (std::size_t k = 0; k < distinct; ++k) {
    if (counts[k] < 3 || !piles_up(values, pins[k])) continue;
    column.holds.push_back({.state = state, .value = pins[k], .rows = rows_at(values, pins[k])});
  }
}

/// Whether a pinned value is merely the last level of a grid, as common as those next to it.
bool is_last_level(std::span<const double> values, const Hold& hold, double quantum) {
  if (hold.frozen || quantum == 0) return false;
  const auto near = [&](double value) { return std::abs(value - hold.value) <= 1.5 * quantum; };
  return 4 * std::ranges::count(values, hold.value) < 3 * std::ranges::count_if(values, near);
}

double small_move(std::span<const double> values) {
  constexpr std::size_t kEnoughMoves = 1'000;
  std::vector<double> moves;
  for (std::size_t row = 1; row < values.size(); row += 1 + values.size() / kEnoughMoves) {
    const double move = std::abs(values[row] - values[row - 1]);
    if (move > 0 && std::isfinite(move)) moves.push_back(move);
  }
  return quantile(moves, 0.25);
}

/// Short values may be exact, as counts are, so no log is taken to have fewer than five digits.
double precision_of(std::span<const double> values) {
  constexpr std::size_t kEnoughValues = 32;
  constexpr double kArithmetic = 1e-13;
  Index digits = 5;
  bool single = true;
  for (std::size_t row = 0; row < values.size(); row += 1 + values.size() / kEnoughValues) {
    const double value = std::abs(values[row]);
    if (!(value < std::numeric_limits<float>::max())) continue;
    std::array<char, 32> text{};
    std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific);
    digits = std::max(digits, std::ranges::find(text, 'e') - text.begin() - 1);
    single = single && static_cast<float>(value) == value;
  }
  const double stored = single ? std::numeric_limits<float>::epsilon() : kArithmetic;
  return std::max(stored, 5 * std::pow(0.1, digits));
}

}  // namespace

std::vector<ColumnSurvey> survey(const Dataset& dataset, Context& context) {
  std::vector<ColumnSurvey> columns(dataset.signals.cols());
  context.parallel_for(std::ssize(columns), [&](Index col) {
    const std::span<const double> values = dataset.signals.column(col);
    ColumnSurvey& column = columns[col];
    const Index repeats = measure_range(values, column);
    if (col >= std::ssize(dataset.states)) return;
    column.precision = precision_of(values);
    if (column.changes == 0) return;
    find_pins(values, col, column);
    if (repeats > 0) explain_plateaus(values, col, column);
    std::erase_if(column.holds,
                  [&](const Hold& hold) { return is_last_level(values, hold, column.resolution); });
    if (!column.holds.empty()) column.small_move = small_move(values);
  });
  return columns;
}

}  // namespace robsid::robust
