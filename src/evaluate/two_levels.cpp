#include "evaluate/two_levels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace robsid {
namespace {

constexpr Index kAllParts = TwoLevels::kParts;
constexpr Index kFewestParts = 4;

bool lies_in(Range range, Index at) { return at >= range.begin && at < range.end; }

/// The parts on either side of an edge hold the change itself, and belong to neither level.
bool is_settled(Range parts, Index part) {
  const auto beside = [&](Index edge) { return edge < kAllParts && lies_in({-1, 1}, part - edge); };
  return !beside(parts.begin) && !beside(parts.end);
}

/// The mean square of the changes over `span` parts, within either level.
double squared_move(std::span<const double> means, Range parts, Index span) {
  double squares = 0;
  double count = 0;
  for (Index part = span; part < kAllParts; ++part) {
    if (!is_settled(parts, part) || !is_settled(parts, part - span) ||
        lies_in(parts, part) != lies_in(parts, part - span)) {
      continue;
    }
    squares += std::pow(means[part] - means[part - span], 2);
    ++count;
  }
  return squares / count;
}

}  // namespace

TwoLevels::TwoLevels(std::vector<double> values) : values_(std::move(values)) {
  // Medians would not see a coarse reading's level, so wild values are tamed instead.
  std::vector<double> ranked = values_;
  const auto low = ranked.begin() + std::ssize(ranked) / 100;
  const auto high = ranked.end() - 1 - std::ssize(ranked) / 100;
  std::nth_element(ranked.begin(), low, ranked.end());
  std::nth_element(low + 1, high, ranked.end());
  for (double& value : values_) value = std::clamp(value, *low, *high);
  for (Index part = 0; part < kParts; ++part) {
    const std::span own(values_.begin() + first_of(part), values_.begin() + first_of(part + 1));
    double sum = 0;
    for (const double value : own) sum += value - *low;  // A constant stays exactly so.
    means_.push_back(*low + sum / static_cast<double>(own.size()));
  }
}

Range TwoLevels::likeliest_stretch() const {
  const double mean = std::reduce(means_.begin(), means_.end()) / kParts;
  Range best{kFewestParts, kParts};
  double most = 0;
  for (Index begin = kFewestParts; begin < kParts; ++begin) {
    double sum = 0;
    for (Index end = begin + 1; end <= kParts; ++end) {
      sum += means_[end - 1] - mean;
      const Index inside = end - begin;
      if (inside < kFewestParts || lies_in({1, kFewestParts}, kParts - end)) continue;
      const double explained = sum * sum / static_cast<double>(inside * (kParts - inside));
      if (explained <= most) continue;
      most = explained;
      best = {begin, end};
    }
  }
  return best;
}

TwoLevels::Contrast TwoLevels::contrast(Range parts) const {
  constexpr double kVisible = 0.75;  // of the values' standard deviation
  constexpr double kSharp = 6;
  std::array<double, 2> levels{};
  std::array<double, 2> counts{};
  for (Index part = 0; part < kParts; ++part) {
    if (!is_settled(parts, part)) continue;
    const int side = lies_in(parts, part) ? 1 : 0;
    levels[side] += (means_[part] - levels[side]) / ++counts[side];
  }
  Contrast found{.usual = levels[0], .change = levels[1] - levels[0]};
  if (found.change == 0) return found;
  double variance = 1e-12 * found.change * found.change;
  for (Index part = 0; part < kParts; ++part) {
    if (!is_settled(parts, part)) continue;
    const double miss = means_[part] - levels[lies_in(parts, part) ? 1 : 0];
    variance += miss * miss / (counts[0] + counts[1] - 2);
  }
  // Means that follow each other count as fewer independent ones.
  const double memory = std::clamp(1 - squared_move(means_, parts, 1) / (2 * variance), 0.0, 0.99);
  const auto error = [&](double count) {
    return variance / std::max(1.0, count * (1 - memory) / (1 + memory));
  };
  found.strength = std::abs(found.change) / std::sqrt(error(counts[0]) + error(counts[1]));
  // A random walk also spends long stretches at other levels, but gets there at its usual pace. So
  // the more of the spread is slow, the sharper the edges must be.
  const double spread = spread_around(parts, found);
  const double slow = variance / (spread * spread + variance * 1e-6);
  found.clear = std::abs(found.change) > kVisible * spread &&
                sharpness(parts, found) > std::min(10 * slow, kSharp);
  return found;
}

double TwoLevels::spread_around(Range parts, const Contrast& contrast) const {
  const Range inside{first_of(parts.begin), first_of(parts.end)};
  double squares = 0;
  for (Index at = 0; at < std::ssize(values_); ++at) {
    const double miss = values_[at] - contrast.usual - (lies_in(inside, at) ? contrast.change : 0);
    squares += miss * miss;
  }
  return std::sqrt(squares / static_cast<double>(values_.size()));
}

/// The change across the edges, in units of the usual change over as many parts.
double TwoLevels::sharpness(Range parts, const Contrast& contrast) const {
  const auto across = [&](Index edge) { return means_[edge + 1] - means_[edge - 2]; };
  double jump = across(parts.begin);
  if (parts.end < kParts) jump = (jump - across(parts.end)) / std::numbers::sqrt2;
  return (contrast.change > 0 ? jump : -jump) / std::sqrt(squared_move(means_, parts, 3));
}

Range TwoLevels::edges(Range parts, const Contrast& contrast) const {
  const auto crossing = [&](Index edge, double towards) {
    Index best = first_of(edge - 1);
    double sum = 0;
    double least = 0;
    for (Index at = best; at < first_of(edge + 1); ++at) {
      sum += towards * ((values_[at] - contrast.usual) / contrast.change - 0.5);
      if (sum >= least) continue;
      least = sum;
      best = at + 1;
    }
    return best;
  };
  return {crossing(parts.begin, 1),
          parts.end < kParts ? crossing(parts.end, -1) : std::ssize(values_)};
}

}  // namespace robsid
