#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "certify/sentences.hpp"
#include "core/words.hpp"
#include "report/text.hpp"
#include "robsid/certify.hpp"

namespace robsid {
namespace {

std::string claim_text(std::string_view title, const Claim& claim) {
  return '\n' + labelled_line(title, to_string(claim.verdict)) + labelled_line("", claim.sentence);
}

/// An end of an interval, to a few digits of its `width`, moved outwards by what printing loses.
std::string interval_end(double end, double width, double side) {
  const double place = std::floor(std::log10(width)) - 2;
  const double digits = std::floor(std::log10(std::abs(end) + width)) + 1 - place;
  return fmt::format("{:.{}g}", end + side * std::pow(10, place),
                     static_cast<int>(std::min(digits, 17.0)));
}

std::string intervals_text(const RadiusClaim& radius, const Model& model) {
  const std::vector<std::string> regressors = regressor_names(model);
  std::vector<TextRow> rows{{"next value of", "per unit of", "at least", "at most"}};
  for (Index state = 0; state < radius.lower.rows(); ++state) {
    for (Index col = 0; col < radius.lower.cols(); ++col) {
      const double lower = radius.lower(state, col);
      const double upper = radius.upper(state, col);
      rows.push_back({col == 0 ? model.states[state] : "", regressors[col],
                      interval_end(lower, upper - lower, -1),
                      interval_end(upper, upper - lower, 1)});
    }
  }
  return "\nUnder the radius's assumption, each entry of the true system lies in its interval:\n" +
         text_table(rows, "llr");
}

std::string lemmas_text(const NullSpaceClaim& claim) {
  const PaperBounds& lemmas = claim.lemmas;
  std::string text = fmt::format(
      "The constant is from {} to {} (bound: {}). Lemmas 1, 2 and 3 give {}, {} and {}{}.",
      rounded_down(claim.constant.lower), rounded_up(claim.constant.upper), claim.constant.bound,
      rounded_up(lemmas.lemma1), rounded_up(lemmas.lemma2), rounded_up(lemmas.lemma3),
      lemmas.exact ? "" : ", with moment bounds in place of some amplitudes");
  if (claim.error.theorem2 < kUnbounded) {
    text += fmt::format(" Theorem 2 as printed gives {}.", rounded_up(claim.error.theorem2));
  }
  return labelled_line("", text);
}

std::string survival_test_text(const Survival& survival) {
  if (survival.attacks == 0) return "";
  const SurvivalEvidence& evidence = survival.evidence;
  std::string text = fmt::format("The count comes from the {} test", survival.bound);
  if (!evidence.steps.empty()) {
    text += ", with " + counted(std::ssize(evidence.steps), "linear program");
  }
  if (!evidence.moment.theta) text += "; the Lewis bound stands in for the costly fourth moment";
  return labelled_line("", text + '.');
}

}  // namespace

std::string to_text(const Certificate& certificate) {
  std::string text = labelled_line("fit", fmt::format("{}, on {}", to_string(certificate.method),
                                                      counted(certificate.steps, "step")));
  for (const std::string& assumption : certificate.assumptions) {
    text +=
        labelled_line(&assumption == certificate.assumptions.data() ? "assuming" : "", assumption);
  }
  text += claim_text("minimiser", certificate.minimiser.claim);
  text += claim_text("survival", certificate.survival.claim);
  text += survival_test_text(certificate.survival.survival);
  if (const auto& null_space = certificate.null_space) {
    text += claim_text("null space", null_space->claim) + lemmas_text(*null_space);
  }
  if (const auto& radius = certificate.radius) {
    text += claim_text("radius", radius->claim);
    if (radius->radius < kUnbounded) text += intervals_text(*radius, certificate.model);
  }
  return text;
}

}  // namespace robsid
