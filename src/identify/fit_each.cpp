#include "robsid/errors.hpp"
#include "robsid/fleet.hpp"

namespace robsid {

std::vector<MachineFit> fit_each(std::span<const Machine> fleet, const FitOptions& options) {
  std::vector<MachineFit> results(fleet.size());
  const auto work = [&](Index machine, int threads, const Progress& progress) {
    FitOptions own = options;
    own.threads = threads;
    own.progress = progress;
    MachineFit& result = results[machine];
    result.name = fleet[machine].name;
    try {
      result.fit = fit(fleet[machine].read(threads, progress), own);
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception&) {
      result.error = std::current_exception();
    }
    return std::function<void()>();
  };
  for_each_machine(machine_bytes(fleet), work, options.threads, options.progress);
  return results;
}

std::vector<MachineFit> fit_each(std::span<const Dataset> logs, const FitOptions& options) {
  std::vector<Machine> fleet;
  for (const Dataset& log : logs) {
    fleet.push_back({.name = std::to_string(fleet.size() + 1),
                     .bytes = log.signals.rows() * log.signals.cols() * Index{sizeof(double)},
                     .read = [&log](int, const Progress&) { return log; }});
  }
  return fit_each(fleet, options);
}

}  // namespace robsid
