// Prints the best seconds of one call of the library: robsid_timer JOB LOG [METHOD [LAGS]].
// Reading the log, and the fit that a job starts from, are not timed.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <iostream>
#include <map>
#include <robsid/robsid.hpp>
#include <string>
#include <vector>

namespace {

using Call = std::function<void()>;

/// As best_time() in row.py.
double best_time(const Call& call) {
  using Clock = std::chrono::steady_clock;
  const auto since = [](Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
  };
  const Clock::time_point start = Clock::now();
  double best = INFINITY;
  for (int calls = 0; since(start) < (calls < 3 ? 1 : 0.25); ++calls) {
    const Clock::time_point before = Clock::now();
    call();
    best = std::min(best, since(before));
  }
  return best;
}

robsid::FitOptions fit_options(const std::vector<std::string>& words) {
  robsid::FitOptions options;
  if (words.size() > 2) options.method = robsid::parse_method(words[2]);
  if (words.size() > 3) {
    options.choose_lags = words[3] == "auto";
    options.lags = options.choose_lags ? 1 : std::stoi(words[3]);
  }
  return options;
}

void track_all(const robsid::Dataset& log) {
  robsid::Tracker tracker({.states = log.states, .inputs = log.inputs, .window = 2'000});
  robsid::track(tracker, log, [](robsid::Index, const robsid::TrackedStep&) {});
}

double time_job(const std::vector<std::string>& words) {
  const std::string& job = words.at(0);
  const std::string& path = words.at(1);
  if (job == "read") return best_time([&] { robsid::read_log(path); });
  const robsid::Dataset log = robsid::read_log(path);
  const robsid::FitOptions options = fit_options(words);
  if (job == "fit") return best_time([&] { robsid::fit(log, options); });

  const robsid::Fit fit = robsid::fit(log, options);
  const robsid::Model& model = fit.model;
  const std::string saved = path + ".json";
  robsid::save(model, saved);
  const robsid::SimulateOptions simulation{.steps = fit.steps, .noise = 1};
  const std::map<std::string, Call> calls{
      {"certify", [&] { robsid::certify(fit); }},
      {"score", [&] { robsid::score(model, log); }},
      {"validate", [&] { robsid::validate(model, log); }},
      {"predict", [&] { robsid::predict(model, log); }},
      {"simulate", [&] { robsid::simulate(model, simulation); }},
      {"track", [&] { track_all(log); }},
      {"report", [&] { robsid::html_report(fit); }},
      {"save", [&] { robsid::save(model, saved); }},
      {"load", [&] { robsid::load_model(saved); }}};
  return best_time(calls.at(job));
}

}  // namespace

int main(int count, char** words) try {
  std::cout << time_job({words + 1, words + count}) << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
