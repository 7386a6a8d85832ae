#include <fmt/core.h>

#include "core/valid_model.hpp"
#include "report/html/evidence.hpp"
#include "report/html/markup.hpp"
#include "robsid/errors.hpp"

namespace robsid::html {
namespace {

std::string claim_html(std::string_view question, const Claim& claim) {
  return tagged("h3", fmt::format("{} ({})", question, to_string(claim.verdict))) +
         paragraph(claim.sentence);
}

std::string certificate_html(const Certificate& certificate) {
  std::string html =
      claim_html("Is this the only best model?", certificate.minimiser.claim) +
      claim_html("How many attacks could this log survive?", certificate.survival.claim);
  if (certificate.null_space) {
    html += claim_html("Could attacks at the given steps mislead?", certificate.null_space->claim);
  }
  html += claim_html("How far off can the model be?",
                     certificate.radius
                         ? certificate.radius->claim
                         : Claim{.sentence = "A proven bound needs two facts about the plant: the "
                                             "most steps that were hit, and the size of the noise. "
                                             "Give them to robsid certify as --max-attacks and "
                                             "--noise-bound."});
  html += tagged("h3", "Assumptions") + bullets(certificate.assumptions);
  if (certificate.radius || certificate.null_space ||
      certificate.minimiser.claim.verdict == Verdict::kCertified ||
      certificate.survival.claim.verdict == Verdict::kCertified) {
    return html;
  }
  return paragraph("Nothing could be proved from the log alone, as is usual when it has noise.") +
         folded("What was tried, and what a proof would need", html);
}

std::string quick_certificate_html(const Evidence& evidence) {
  const BoundOptions quick{
      .effort = 0.3, .threads = evidence.threads, .progress = evidence.progress};
  try {
    return certificate_html(certify(evidence.fit, {.bounds = quick}));
  } catch (const InputError& too_large) {
    return paragraph(fmt::format("Nothing was proved: {}.", too_large.what()));
  }
}

}  // namespace

std::string certificates_section(const Evidence& evidence,
                                 const std::optional<Certificate>& certificate) {
  if (!has_lags_only(evidence.fit.model.structure)) return "";
  return section(
      "What is proved",
      note("All of the above is statistical evidence. A claim marked certified here is "
           "a theorem about this log, and holds if its assumptions do.") +
          (certificate ? certificate_html(*certificate) : quick_certificate_html(evidence)));
}

}  // namespace robsid::html
