#include <algorithm>
#include <cmath>
#include <limits>

#include "core/require.hpp"
#include "io/encoding.hpp"
#include "io/log/time_column.hpp"
#include "io/log/time_reading.hpp"
#include "io/time/sampling.hpp"

namespace robsid::io {
namespace {

/// What comes of reading a time column in one format.
struct Trial {
  std::string format;
  std::vector<Index> gaps{};
  double step = 0;
  double span = 0;  ///< The time that passes, forward or back, from row to row in all.
};

bool same_reading(std::string first, std::string second) {
  const auto keep_date_order = [](std::string& format) {
    std::erase_if(
        format, [](char c) { return std::string_view("Yymdb").find(c) == std::string_view::npos; });
  };
  if (first == second) return true;
  if (!first.starts_with('%') || !second.starts_with('%')) return false;
  const bool same_clock = TimeFormat(first).period() == TimeFormat(second).period();
  keep_date_order(first);
  keep_date_order(second);
  return same_clock && first == second;
}

Trial try_format(const LogSource& source, const Roles& roles, const std::string& format,
                 const MemoryLimit& limit, Context& context) {
  const Roles time_only{.time = roles.time, .clock = roles.clock, .run = roles.run};
  const Request request =
      make_request(time_only, format, time_origin(source.columns[*roles.time], TimeFormat(format)));
  RowStore store(request.slots(), source.expected_rows, {limit.bytes});
  source.read(request, store, context);
  const Part part{source.name, {0, store.rows()}};
  const std::vector<Range> runs = arrange_rows(store, request, {&part, 1}).runs;
  const ColumnCursor stamps = store.column(0);
  const Sampling sampling = measure_sampling(stamps, runs);
  Trial trial{.format = format, .step = sampling.step.value_or(0)};
  if (const auto window =
          step_window({.sample_time = sampling.step, .window = sampling.coarse_window})) {
    trial.gaps = find_gaps(stamps, runs, *window);
  }
  for (const Index gap : trial.gaps)
    trial.span += std::fmax(0, std::abs(stamps[gap] - stamps[gap - 1]));
  return trial;
}

/// Keeps the formats that read the whole column with the fewest gaps.
std::vector<Trial> most_regular(const LogSource& source, const Roles& roles,
                                const std::vector<std::string>& formats, const MemoryLimit& limit,
                                Context& context) {
  std::vector<Trial> trials;
  for (const std::string& format : formats) {
    try {
      trials.push_back(try_format(source, roles, format, limit, context));
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): this format is out.
    }
  }
  if (trials.empty()) return {{formats.front()}};  // Reading the log reports the bad cell.
  std::ranges::stable_sort(
      trials, {}, [](const Trial& trial) { return std::pair(trial.gaps.size(), trial.span); });
  std::erase_if(trials, [fewest = trials[0].gaps.size()](const Trial& trial) {
    return trial.gaps.size() > fewest;
  });
  return trials;
}

std::string break_tie(const LogSource& source, const Roles& roles, const std::vector<Trial>& trials,
                      const std::string& usual, std::vector<Notice>& notices) {
  for (const Trial& trial : trials) {
    if (trials.size() == 1 || same_reading(trial.format, usual)) return trial.format;
  }
  const std::string example = excerpt(source.columns[*roles.time].example);
  const bool is_clock = TimeFormat(trials[0].format).period() > 0;
  for (const Trial& other : trials) {
    require(
        other.gaps == trials[0].gaps && other.step == trials[0].step,
        "{}, {}: {} such as {} are as regular {}; choose with "
        "--time-format '{}' or --time-format '{}'",
        source.name, column_label(source.columns, *roles.time), is_clock ? "times" : "dates",
        example,
        is_clock ? "in hours and minutes as in minutes and seconds" : "day first as month first",
        trials[0].format, other.format);
  }
  notices.push_back(
      {"date-order", fmt::format("dates such as {} are read as {}; with day and month swapped, "
                                 "the fit would be the same",
                                 example, trials[0].format)});
  return trials[0].format;
}

}  // namespace

Request make_request(const Roles& roles, const std::string& format, std::int64_t origin) {
  Request request{.numbers = roles.numbers(), .run = roles.run};
  if (roles.time) {
    request.time = {*roles.time, roles.clock, TimeFormat(format), origin};
    request.keeps_zones = request.time->format.has('z');
  }
  return request;
}

std::vector<std::string> settle_time_formats(const LogSources& sources,
                                             std::span<const Roles> roles, const std::string& usual,
                                             const LogOptions& options, Context& context,
                                             std::vector<Notice>& notices) {
  std::vector<std::string> settled(sources.size());
  if (!roles.front().time) return settled;
  std::vector<std::vector<Trial>> open(sources.size());
  std::string known = usual;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const LogSource& source = *sources[index];
    const std::vector<std::string> formats = time_formats(source.columns, roles[index], options);
    if (formats.back() == kNumberFormat) {
      const bool as_before = (index == 0 ? usual : settled[0]) == kNumberFormat;
      settled[index] = as_before ? formats.back() : formats.front();
      continue;
    }
    open[index] = formats.size() == 1
                      ? std::vector<Trial>{{formats[0]}}
                      : most_regular(source, roles[index], formats, options.memory, context);
    if (open[index].size() == 1) known = open[index][0].format;
  }
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (!open[index].empty())
      known = settled[index] =
          break_tie(*sources[index], roles[index], open[index], known, notices);
    const auto is_number = [&](std::size_t which) { return settled[which] == kNumberFormat; };
    require(is_number(index) == is_number(0), "{} keeps time as {}, but {} as {}",
            sources[index]->name, settled[index], sources[0]->name, settled[0]);
  }
  return settled;
}

}  // namespace robsid::io
