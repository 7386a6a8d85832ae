#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "robsid/dataset.hpp"
#include "robsid/fit.hpp"
#include "robsid/log.hpp"
#include "robsid/validate.hpp"

namespace robsid {

/// One machine of a fleet, whose log is read when its turn comes.
struct Machine {
  std::string name{};
  Index bytes = 0;  ///< About how large the log is; see for_each_machine().
  /// May be called on any thread. Throws InputError if the log is bad.
  std::function<Dataset(int threads, const Progress& progress)> read{};
};

/// A machine per file, named by its path; nothing is read yet.
///
/// With `options.run`, a machine per value of that column, in the order of their first rows, with a
/// run per file that has the value. The files are then read at once, as one table, and a fault in
/// them throws InputError. Each machine still has its own sample time and gaps.
std::vector<Machine> read_fleet(std::span<const std::string> paths, const LogOptions& options = {});

/// Either a fit, whose status may still say that it did not converge, or an error.
struct MachineFit {
  std::string name{};
  std::optional<Fit> fit{};
  std::exception_ptr error{};  ///< What reading or fitting threw.
};

/// A model per machine, in the machines' order, each the same to the bit as from fit(). A machine
/// that fails does not stop the others. Throws only Cancelled, or InputError for `options.threads`.
std::vector<MachineFit> fit_each(std::span<const Machine> fleet, const FitOptions& options = {});
/// The same for logs in memory, which are named "1", "2", ...
std::vector<MachineFit> fit_each(std::span<const Dataset> logs, const FitOptions& options = {});

/// Works on one machine with the threads and the callback that it is given, and returns what
/// remains to be done in order, such as printing the result.
using MachineWork =
    std::function<std::function<void()>(Index machine, int threads, const Progress& progress)>;

/// Runs `work` for each machine on up to `threads` threads (0 for all cores), and what it returns
/// on the caller's thread, in the machines' order. Only a few results per thread wait for their
/// turn, so memory does not grow with the fleet. Small logs get a thread each. A log runs alone and
/// gets them all if by `bytes` it has 32 MiB, or if one per thread would not fit in `memory` (0 for
/// no limit). An exception cancels the rest and is rethrown.
void for_each_machine(std::span<const Index> bytes, const MachineWork& work, int threads = 0,
                      const Progress& progress = {}, Index memory = 0);

/// The machines' `bytes`.
std::vector<Index> machine_bytes(std::span<const Machine> fleet);

/// A file name, without an ending, for each machine's outputs: its label or, if the names are
/// paths, its file's stem. A name that is unsafe, too long or not distinct in a folder that ignores
/// case is reduced to safe characters and gets a hash of the original.
std::vector<std::string> output_names(std::span<const Machine> fleet, bool names_are_paths);

/// The lines of a table for people, which can be printed as the fits come in.
class FleetTable {
 public:
  FleetTable(std::span<const Machine> fleet, bool has_holdout);

  [[nodiscard]] std::string header() const;
  /// `fit` must have its findings; see assess().
  [[nodiscard]] std::string line(std::string_view name, const Fit& fit,
                                 const std::optional<Validation>& holdout = {}) const;
  [[nodiscard]] std::string error_line(std::string_view name, std::string_view message) const;

 private:
  std::size_t name_width_;
  bool has_holdout_;
};

/// What a line of JSON says of a machine.
struct MachineRecord {
  std::string name{};
  std::string error{};       ///< Empty if it was fitted.
  std::string model_file{};  ///< Where its model was saved, if it was.
  std::string fit_json{};    ///< From to_json(fit); empty if there is no fit.
};

/// One line: "machine", "error", "model_file", and then the keys of the fit.
std::string to_json(const MachineRecord& record);

}  // namespace robsid
