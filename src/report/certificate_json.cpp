#include "certify/step_rows.hpp"
#include "core/steps.hpp"
#include "io/json.hpp"
#include "io/model_json.hpp"
#include "robsid/certify.hpp"
#include "robsid/files.hpp"

namespace robsid {
namespace {

Json claim_json(const Claim& claim, const Json& numbers) {
  Json object = {{"verdict", to_string(claim.verdict)}, {"sentence", claim.sentence}};
  object.update(numbers);
  return object;
}

Json null_space_json(const NullSpaceClaim& claim) {
  return {{"attacked", claim.attacked},
          {"lower", claim.constant.lower},
          {"upper", claim.constant.upper},
          {"bound", claim.constant.bound},
          {"witness", json_list(claim.constant.witness)},
          {"lemma1", claim.lemmas.lemma1},
          {"lemma2", claim.lemmas.lemma2},
          {"lemma3", claim.lemmas.lemma3},
          {"lemma3_sharp", claim.lemmas.lemma3_sharp},
          {"remark2", claim.lemmas.remark2},
          {"lemmas_exact", claim.lemmas.exact},
          {"theorem2", claim.error.theorem2},
          {"theorem2_sharper", claim.error.sharper}};
}

Json certificate_json(const Certificate& certificate) {
  const MinimiserClaim& minimiser = certificate.minimiser;
  const SurvivalClaim& survival = certificate.survival;
  Json object = {
      {"model", model_json(certificate.model)},
      {"method", to_string(certificate.method)},
      {"steps", certificate.steps},
      {"regressors", regressor_names(certificate.model)},
      {"assumptions", certificate.assumptions},
      {"minimiser", claim_json(minimiser.claim, {{"loss", to_string(minimiser.loss)},
                                                 {"kkt_constant", minimiser.kkt.upper},
                                                 {"distance", minimiser.kkt.distance}})},
      {"survival", claim_json(survival.claim, {{"attacks", survival.survival.attacks},
                                               {"bound", survival.survival.bound},
                                               {"inexact_steps", survival.inexact_steps}})}};
  if (const auto& radius = certificate.radius) {
    object["radius"] = claim_json(radius->claim, {{"max_attacks", radius->max_attacks},
                                                  {"noise_bound", radius->noise_bound},
                                                  {"radius", radius->radius},
                                                  {"lower", json_rows(radius->lower)},
                                                  {"upper", json_rows(radius->upper)}});
  }
  if (const auto& null_space = certificate.null_space) {
    object["null_space"] = claim_json(null_space->claim, null_space_json(*null_space));
  }
  return object;
}

Json moment_json(const MomentEvidence& moment) {
  return {{"weights", json_list(moment.weights)}, {"theta", json_or_null(moment.theta)}};
}

Json upper_bound_json(const NullSpaceConstant& constant) {
  if (const auto* gamma = std::get_if<GammaEvidence>(&constant.evidence)) {
    Json cases = Json::array();
    for (const Matrix& one : gamma->cases) cases.push_back(json_rows(one));
    return {{"branched", gamma->branched}, {"cases", std::move(cases)}};
  }
  if (const auto* lewis = std::get_if<LewisEvidence>(&constant.evidence)) {
    return {{"moment", moment_json(lewis->clean)},
            {"attacked_weights", json_list(lewis->attacked_weights)}};
  }
  return {};
}

/// The evidence of each claim that has a number to check.
Json evidence_json(const Certificate& certificate) {
  Json object = Json::object();
  for (const KktEvidence& kkt : certificate.minimiser.kkt.evidence) {
    object["minimiser"].push_back(
        {{"exact", kkt.exact}, {"multipliers", json_rows(kkt.multipliers)}});
  }
  if (const Survival& survival = certificate.survival.survival; survival.attacks > 0) {
    object["survival"] = {{"moment", moment_json(survival.evidence.moment)},
                          {"steps", survival.evidence.steps},
                          {"combinations", json_rows(survival.evidence.combinations)}};
  }
  if (const auto& radius = certificate.radius; radius && radius->radius < kUnbounded) {
    object["radius"] = {{"kept", radius->evidence.kept},
                        {"moment", moment_json(radius->evidence.moment)},
                        {"other_weights", json_list(radius->evidence.other_weights)}};
  }
  if (const auto& claim = certificate.null_space; claim && claim->constant.upper < kUnbounded) {
    object["null_space"] = upper_bound_json(claim->constant);
  }
  return object;
}

}  // namespace

std::string to_json(const Certificate& certificate) {
  return dump_json(certificate_json(certificate));
}

void save_evidence(const Certificate& certificate, const std::filesystem::path& path) {
  AtomicFile file(path);
  const StepRows steps = step_rows(certificate.dataset, certificate.model.structure);
  Json object = certificate_json(certificate);
  object["coef"] = json_rows(coefficients(certificate.model));
  object["rows"] = steps.rows;
  object["z"] = json_rows(steps.z);
  object["y"] = json_rows(steps.y);
  object["evidence"] = evidence_json(certificate);
  file.write(dump_json(object));
  file.commit();
}

}  // namespace robsid
