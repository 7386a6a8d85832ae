#include "io/time/model_format.hpp"

#include <algorithm>
#include <cmath>

#include "core/time_format.hpp"
#include "io/log/time_column.hpp"

namespace robsid::io {
namespace {

/// Whether `guess` reads what `format` writes as the same time.
bool reads_alike(const TimeFormat& format, const std::string& guess) {
  // 2001-02-03 04:05:06, in which no two parts could be swapped unseen.
  const Instant probe{.seconds = format.kind() == TimeFormat::Kind::kDate ? 981'173'106 : 14'706};
  const std::string text = format.print(probe);
  const auto own = format.parse(text);
  const auto guessed = TimeFormat(guess).parse(text);
  return own && guessed && own->seconds == guessed->seconds;
}

/// Plain numbers may be the model's ticks, or seconds that already step as the model does.
bool steps_in_seconds(const Profile& column, const Clock& clock) {
  const std::optional<StepWindow> window = step_window(clock);
  const std::vector<double> steps = sampled_steps(column, nullptr);
  const auto holds = [&](double step) { return window && window->holds(step); };
  return 2 * std::ranges::count_if(steps, holds) > std::ssize(steps);
}

}  // namespace

LogOptions with_model_format(LogOptions options, const Clock& clock,
                             std::span<const Profile> columns, const Roles& roles) {
  if (!options.time_format.empty() || !roles.time || roles.clock) return options;
  const TimeFormat format(clock.format);
  const Profile& column = columns[*roles.time];
  if (format.kind() == TimeFormat::Kind::kNumber || !format.parse(column.example)) return options;
  const bool is_guessed =
      column.kind == CellKind::kNumber
          ? time_formats(columns, roles, options).size() > 1 ||
                (format.kind() == TimeFormat::Kind::kEpoch && steps_in_seconds(column, clock))
          : std::ranges::any_of(column.formats,
                                [&](const auto& guess) { return reads_alike(format, guess); });
  if (!is_guessed) options.time_format = clock.format;
  return options;
}

}  // namespace robsid::io
