#pragma once

#include <optional>
#include <string>

#include "robsid/certify.hpp"
#include "robsid/fit.hpp"

namespace robsid {

struct ReportOptions {
  std::string title = "Plant log";
  /// The log whose first rows were fitted, as without_holdout() gives them. The predictions are
  /// then judged on its other rows.
  std::optional<Dataset> whole_log{};
  /// By default, what certify() proves quickly without a bound on the attacks or the noise.
  std::optional<Certificate> certificate{};
  int threads = 0;  ///< 0 for all cores.
  Progress progress{};
};

/// One HTML page that needs no network and runs no script: the finding in words, then the evidence.
/// It stays under 3 MB for any log. Throws InputError if the fit did not converge.
std::string html_report(const Fit& fit, const ReportOptions& options = {});

/// The events and the coefficients of a fit with findings, as a piece of HTML for a notebook.
std::string html_summary(const Fit& fit);

}  // namespace robsid
