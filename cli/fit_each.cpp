#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <new>
#include <utility>

#include "csv_output.hpp"
#include "fit.hpp"
#include "fleet_files.hpp"
#include "log_flags.hpp"
#include "robsid/errors.hpp"
#include "robsid/files.hpp"
#include "robsid/fleet.hpp"
#include "robsid/model_file.hpp"
#include "robsid/report.hpp"
#include "robsid/summary.hpp"

namespace robsid::cli {
namespace {

/// All that is kept of a machine until its turn to be printed.
struct MachineOutcome {
  std::string line{};
  std::vector<Notice> notices{};
  ExitStatus status = kDone;
};

class FleetCommand {
 public:
  FleetCommand(const FitArguments& given, Session& session)
      : given_(given),
        session_(session),
        options_(fit_options(given.fit, session)),
        beliefs_(beliefs(given.fit.beliefs)),
        fleet_(read_fleet(given.fit.logs, in_session(given.fit.log, session))),
        files_(given, fleet_),
        table_(fleet_, given.holdout.has_value()) {}

  ExitStatus run() {
    const auto work = [this](Index machine, int threads, const Progress& progress) {
      return [this, machine, outcome = attempt(machine, threads, progress)] {
        tell(fleet_[machine].name, outcome);
      };
    };
    if (!files_.empty()) session_.outlast_reader();
    if (!given_.json) session_.print(table_.header());
    for_each_machine(machine_bytes(fleet_), work, options_.threads, options_.progress,
                     given_.fit.log.memory.bytes);
    Session::check_interrupt();
    for (const auto& [kind, count] : notice_counts_) {
      if (count <= kMostNoticesOfAKind) continue;
      session_.note(fmt::format("{} more of the kind \"{}\"; --json has them all",
                                count - kMostNoticesOfAKind, kind));
    }
    if (failures_ > 0) {
      session_.error(fmt::format("{} of {} machines failed; the first was {}", failures_,
                                 fleet_.size(), first_failure_));
    }
    return status_;
  }

 private:
  static constexpr Index kMostNoticesOfAKind = 5;

  /// On any thread.
  [[nodiscard]] MachineOutcome attempt(Index machine, int threads, const Progress& progress) const {
    FitOptions options = options_;
    options.threads = threads;
    options.progress = progress;
    const std::string& name = fleet_[machine].name;
    try {
      return fit_and_save(machine, options);
    } catch (const Cancelled&) {
      throw;
    } catch (const InputError& error) {
      return failure({name, error.what()}, kBadInput);
    } catch (const std::bad_alloc&) {
      return failure({name, "out of memory"}, kFailed);
    } catch (const std::exception& error) {
      return failure({name, error.what()}, kFailed);
    }
  }

  [[nodiscard]] MachineOutcome failure(const MachineRecord& record, ExitStatus status) const {
    return {.line = given_.json ? to_json(record) : table_.error_line(record.name, record.error),
            .status = status};
  }

  [[nodiscard]] MachineOutcome fit_and_save(Index machine, const FitOptions& options) const {
    const std::string& name = fleet_[machine].name;
    const int threads = options.threads;
    std::optional<Dataset> whole_log;
    const Fit fit = fit_log(fleet_[machine].read(threads, options.progress), given_.fit.every,
                            options, beliefs_, [&](Dataset log) {
                              if (!given_.holdout) return log;
                              return without_holdout(whole_log.emplace(log), *given_.holdout);
                            });
    if (!converged(fit.status)) {
      return failure({.name = name,
                      .error = fmt::format("the fit did not converge ({})", to_string(fit.status)),
                      .fit_json = to_json(fit, threads)},
                     kFailed);
    }
    std::optional<Validation> holdout;
    if (whole_log) {
      holdout = validate(fit.model, *whole_log,
                         {.first_row = fit.dataset.signals.rows(),
                          .threads = threads,
                          .progress = options.progress});
    }
    MachineOutcome outcome{.notices = fit.notices};
    const std::vector<Notice>& of_log = fit.dataset.notices;
    outcome.notices.insert(outcome.notices.end(), of_log.begin(), of_log.end());
    outcome.line = given_.json ? to_json(MachineRecord{.name = name,
                                                       .model_file = files_.model(machine),
                                                       .fit_json = to_json(fit, threads, holdout)})
                               : table_.line(name, fit, holdout);
    save_files(
        machine, fit,
        {.title = name, .whole_log = whole_log, .threads = threads, .progress = options.progress});
    return outcome;
  }

  void save_files(Index machine, const Fit& fit, const ReportOptions& options) const {
    if (!given_.steps.empty()) output_steps(files_.steps(machine), fit, options.threads, session_);
    if (!given_.report.empty()) write_file(files_.report(machine), html_report(fit, options));
    if (!given_.output.empty()) save(fit.model, files_.model(machine));
  }

  /// On the caller's thread, in the machines' order.
  void tell(const std::string& name, const MachineOutcome& outcome) {
    for (const Notice& notice : outcome.notices) {
      if (++notice_counts_[notice.kind] > kMostNoticesOfAKind) continue;
      session_.note(fmt::format("{}: {}", name, notice.message));
    }
    session_.print(outcome.line);
    session_.flush();
    if (outcome.status == kDone) return;
    if (failures_++ == 0) first_failure_ = name;
    if (status_ != kFailed) status_ = outcome.status;
  }

  const FitArguments& given_;
  Session& session_;
  FitOptions options_;
  Beliefs beliefs_;
  std::vector<Machine> fleet_;
  FleetFiles files_;
  FleetTable table_;

  std::map<std::string, Index> notice_counts_;
  Index failures_ = 0;
  std::string first_failure_;
  ExitStatus status_ = kDone;
};

}  // namespace

ExitStatus run_fit_each(const FitArguments& given, Session& session) {
  return FleetCommand(given, session).run();
}

}  // namespace robsid::cli
