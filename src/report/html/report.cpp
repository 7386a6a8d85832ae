#include "robsid/report.hpp"

#include <fmt/core.h>

#include "report/findings_text.hpp"
#include "report/html/evidence.hpp"
#include "report/html/markup.hpp"
#include "robsid/version.hpp"

namespace robsid {

std::string html_report(const Fit& fit, const ReportOptions& options) {
  const html::Evidence evidence = html::gather_evidence(fit, options);
  const html::Comparison comparison = html::compare_with_least_squares(evidence);
  return html::page(
      options.title,
      finding_section(evidence, comparison) + signals_section(evidence) + score_section(evidence) +
          events_section(evidence) +
          html::section("The model", html::model_finding(fit) + coefficient_tables(evidence)) +
          dynamics_section(evidence) + prediction_section(evidence, comparison) +
          residuals_section(evidence) + certificates_section(evidence, options.certificate) +
          html::note(fmt::format("Made by robsid {} with the method {}.", version(),
                                 to_string(fit.method))));
}

std::string html_summary(const Fit& fit) {
  const html::Evidence evidence = html::gather_evidence(fit, {});
  std::vector<std::string> notices;
  for (const Notice& notice : evidence.fit.notices) {
    if (&notice != poor_fit_notice(evidence.fit)) notices.push_back(notice.message);
  }
  return html::wrapped("div", html::poor_fit_finding(fit) +
                                  html::paragraph(events_sentence(evidence)) +
                                  shifts_finding(evidence) + html::bullets(notices) +
                                  html::model_finding(fit) + coefficient_tables(evidence));
}

}  // namespace robsid
