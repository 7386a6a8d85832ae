#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/encoding.hpp"
#include "io/json.hpp"
#include "report/findings_text.hpp"
#include "report/model_text.hpp"
#include "robsid/fleet.hpp"
#include "robsid/state_space.hpp"

namespace robsid {
namespace {

/// A label or a message, which must neither break the table nor steer the terminal.
std::string on_one_line(std::string_view text) {
  std::string line(text);
  for (std::size_t good = 0; (good += io::text_prefix(line.c_str() + good)) < line.size();) {
    line[good] = '?';
  }
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' '; }, ' ');
  return line;
}

/// The modulus of the slowest pole and its time constant.
std::pair<std::string, std::string> slowest_mode(const Model& model) {
  constexpr Index kMostPoles = 200;  // More would take far longer than the fit.
  if (model.A.cols() > kMostPoles) return {"-", "-"};
  const double time = time_constants(model)[0];
  const Clock clock{.format = model.clock.format, .sample_time = time};
  const bool has_unit = model.clock.sample_time && std::isfinite(time) && time > 0;
  return {fmt::format("{:.5g}", std::abs(poles(model)[0])),
          has_unit ? sample_time_text(clock) : fmt::format("{:.4g}", time)};
}

/// The mean over the states that move.
std::string one_step_fit(const Validation& holdout) {
  const auto fits = holdout.fits.front().fit.array();
  const auto moving = static_cast<double>(fits.isFinite().count());
  return moving == 0 ? "-" : fmt::format("{:.1f}%", fits.isFinite().select(fits, 0).sum() / moving);
}

constexpr std::string_view kFleetColumns = "{:{}}  {:>9}  {:>7}  {:>6}  {:>12}  {:>13}";

}  // namespace

FleetTable::FleetTable(std::span<const Machine> fleet, bool has_holdout)
    : name_width_(std::string_view("machine").size()), has_holdout_(has_holdout) {
  constexpr std::size_t kWidest = 60;
  for (const Machine& machine : fleet) {
    name_width_ = std::max(name_width_, std::min(machine.name.size(), kWidest));
  }
}

std::string FleetTable::header() const {
  return fmt::format(kFleetColumns, "machine", name_width_, "steps", "flagged", "events",
                     "largest pole", "time constant") +
         (has_holdout_ ? "  held-out fit" : "") + "  structure\n";
}

std::string FleetTable::line(std::string_view name, const Fit& fit,
                             const std::optional<Validation>& holdout) const {
  const Index events = event_count(fit);
  const auto flagged = static_cast<double>(fit.findings->flagged_steps);
  const std::string share = fmt::format("{:.3g}%", 100 * flagged / static_cast<double>(fit.steps));
  const auto [pole, time] = slowest_mode(fit.model);
  return fmt::format(kFleetColumns, on_one_line(name), name_width_, fit.steps, share, events, pole,
                     time) +
         (holdout ? fmt::format("  {:>12}", one_step_fit(*holdout)) : "") +
         (poor_fit_notice(fit) != nullptr ? "  poor fit: " : "  ") + on_one_line(choice_text(fit)) +
         '\n';
}

std::string FleetTable::error_line(std::string_view name, std::string_view message) const {
  return fmt::format("{:{}}  failed: {}\n", on_one_line(name), name_width_, on_one_line(message));
}

std::string to_json(const MachineRecord& record) {
  const auto text_or_null = [](const std::string& text) {
    return text.empty() ? Json() : Json(text);
  };
  std::string line = dump_json_line({{"machine", record.name},
                                     {"error", text_or_null(record.error)},
                                     {"model_file", text_or_null(record.model_file)}});
  if (record.fit_json.empty()) return line;
  // The fit's members go in before the closing brace. JSON has line ends only between values.
  line.replace(line.size() - 2, 2, ",");
  bool in_margin = false;
  for (const char c : std::string_view(record.fit_json).substr(1)) {
    in_margin = c == '\n' || (in_margin && c == ' ');
    if (!in_margin) line += c;
  }
  return line + '\n';
}

}  // namespace robsid
