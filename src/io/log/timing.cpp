#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/require.hpp"
#include "core/words.hpp"
#include "io/log/time_reading.hpp"
#include "io/time/sampling.hpp"

namespace robsid::io {
namespace {

std::string step_text(const Clock& clock, double step) {
  return sample_time_text({.format = clock.format, .sample_time = step});
}

/// One model cannot hold for two sample times, and the slower run would pass for all gaps.
void require_one_rate(const Dataset& dataset, const ColumnCursor& stamps) {
  if (dataset.runs.size() < 2) return;
  const auto step_of = [&](std::size_t run) {
    return measure_sampling(stamps, {&dataset.runs[run], 1}).step;
  };
  const std::size_t longest =
      std::ranges::max_element(dataset.runs, {}, &Range::size) - dataset.runs.begin();
  const auto usual = step_of(longest);
  for (std::size_t run = 0; usual && run < dataset.runs.size(); ++run) {
    const Index rows = dataset.runs[run].size();
    const double step = rows < kFewestRowsToJudge ? *usual : step_of(run).value_or(*usual);
    // Under jitter, a short run's median is uncertain.
    const double widest_ratio = 1.1 + 2 / std::sqrt(static_cast<double>(rows));
    if (step < widest_ratio * *usual && *usual < widest_ratio * step) continue;
    refuse("{} is sampled every {}, but {} every {}; one model needs one sample time",
           dataset.run_names[longest], step_text(dataset.time.clock, *usual),
           dataset.run_names[run], step_text(dataset.time.clock, step));
  }
}

/// Gaps are judged by a given sample time if the stamps bear it out. Otherwise it is in another
/// unit than theirs.
void use_given_step(Dataset& dataset, const ColumnCursor& stamps, double dt) {
  Clock& clock = dataset.time.clock;
  const std::optional<StepWindow> own = step_window(clock);
  const std::optional<double> own_step = std::exchange(clock.sample_time, dt);
  if (clock.window) return;
  const Index steps = stamps.size() - std::ssize(dataset.runs);
  if (steps - std::ssize(find_gaps(stamps, dataset.runs, *step_window(clock))) > steps / 10) return;
  constexpr double kHuge = std::numeric_limits<double>::max();
  clock.window = own.value_or(StepWindow{-kHuge, kHuge});
  if (!own_step) return;
  dataset.notices.push_back({"sample-time",
                             fmt::format("the sample time is {} as given, though the stamps step "
                                         "by {}; gaps are judged by that step",
                                         step_text(clock, dt), step_text(clock, *own_step)),
                             {clock.column}});
}

void note_gaps(Dataset& dataset) {
  const Timeline& time = dataset.time;
  if (time.gaps.empty()) return;
  dataset.notices.push_back(
      {"gaps",
       fmt::format("{} in time, which no step crosses; the first is before {}",
                   counted(std::ssize(time.gaps), "gap"), row_label(dataset, time.gaps[0])),
       {time.clock.column}});
}

}  // namespace

void find_timing(Dataset& dataset, const LogOptions& options, const Clock& usual) {
  Clock& clock = dataset.time.clock;
  if (dataset.time.stamps.values.cols() == 0) {
    clock.sample_time = options.dt;
    return;
  }
  const ColumnCursor stamps(dataset.time.stamps.values, 0);
  const Sampling sampling = measure_sampling(stamps, dataset.runs);
  require(sampling.backward_share < 0.3 || stamps.size() < kFewestRowsToJudge,
          "the rows are not in order of \"{}\": sort them, tell their runs apart with --run, or if "
          "it is not the time, name it in --ignore or --states",
          clock.column);
  require_one_rate(dataset, stamps);
  clock.sample_time = sampling.step;
  clock.window = sampling.coarse_window;
  if (clock.window) {
    dataset.notices.push_back(
        {"coarse-time",
         fmt::format("\"{}\" repeats its stamps, so only jumps in it are gaps", clock.column),
         {clock.column}});
  }
  if (options.dt) {
    use_given_step(dataset, stamps, *options.dt);
  } else if (usual.window && usual.window->shortest > 0 &&
             usual.window->holds(sampling.step.value_or(0))) {
    clock.sample_time = usual.sample_time;  // The model was given its sample time for such stamps.
    clock.window = usual.window;
  }
  if (const auto window = step_window(clock))
    dataset.time.gaps = find_gaps(stamps, dataset.runs, *window);
  note_gaps(dataset);
}

}  // namespace robsid::io
