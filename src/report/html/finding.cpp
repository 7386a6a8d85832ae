#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/words.hpp"
#include "report/findings_text.hpp"
#include "report/html/evidence.hpp"
#include "report/html/markup.hpp"
#include "report/model_text.hpp"
#include "report/validation.hpp"

namespace robsid::html {
namespace {

constexpr std::size_t kEventsInView = 10;

double flagged_share(const Fit& fit) {
  return static_cast<double>(fit.findings->flagged.count()) / static_cast<double>(fit.steps);
}

std::string percent(double share) {
  return fmt::format("{:.{}f}%", 100 * share, share > 0 && share < 0.001 ? 3 : 1);
}

std::string peak_text(double peak) {
  if (peak >= 1e6) return "over a million";
  return fmt::format("{:.{}f}", peak, peak < 10 ? 1 : 0);
}

Index event_steps(const Event& event) { return event.end - event.start + 1; }

std::string event_sentence(std::string_view opening, const Event& event, const Dataset& log) {
  std::string text = fmt::format("{} at {}", opening, row_label(log, event.start));
  if (event.end > event.start) {
    text += " and lasts " + duration_text(log.time.clock, static_cast<double>(event_steps(event)));
  }
  text += fmt::format(". It reaches {} times the limit", peak_text(event.peak));
  if (!event.channels.empty()) text += ", mostly in " + event.channels[0];
  if (event.kind == EventKind::kDisturbance) return text + "; the plant itself was pushed.";
  if (event.kind == EventKind::kReading) return text + "; it looks like a bad reading.";
  return text + ".";
}

double median_fit(const Vector& fits) {
  std::vector<double> known;
  std::ranges::copy_if(fits, std::back_inserter(known),
                       [](double fit) { return !std::isnan(fit); });
  if (known.empty()) return NAN;
  std::ranges::sort(known);
  return (known[known.size() / 2] + known[(known.size() - 1) / 2]) / 2;
}

/// The one-step figures over the unflagged steps, which open the second half of the fits.
const PredictionFit& calm_one_step(const Validation& validation) {
  return validation.fits[validation.fits.size() / 2];
}

/// The unflagged figures that test the dynamics: one step ahead, any slow plant is predicted well.
/// A free run says nothing without inputs, under feedback, or of a plant that does not settle.
const PredictionFit& telling_fit(const Fit& fit, const Validation& validation) {
  const bool feedback = fit.selection && !fit.selection->feedback.empty();
  const bool runs_free = !fit.model.inputs.empty() && !feedback && is_known_stable(fit.model);
  return validation.fits[validation.fits.size() - (runs_free ? 1 : 2)];
}

std::string prediction_sentence(const Fit& fit, const Comparison& comparison) {
  const PredictionFit& own = telling_fit(fit, comparison.own);
  const PredictionFit& next = calm_one_step(comparison.own);
  std::string text;
  if (!std::isnan(median_fit(own.fit))) {
    text = fmt::format("On the {} steps its fit is {}% ({}{}), against {}% for least squares. ",
                       comparison.own.rows.begin > 0 ? "held-out, unflagged" : "unflagged",
                       fit_cell(median_fit(own.fit)), horizon_name(own),
                       own.fit.size() > 1 ? ", the median over the outputs" : "",
                       fit_cell(median_fit(telling_fit(fit, comparison.plain).fit)));
  }
  if (std::isnan(median_fit(next.fit))) return text;
  return text + fmt::format("One step ahead it reaches {}%, and repeating the last reading {}%.",
                            fit_cell(median_fit(next.fit)), fit_cell(median_fit(next.hold)));
}

std::string extent_note(const Dataset& log) {
  const std::string sample_time = sample_time_text(log.time.clock);
  return note(fmt::format(
      "{} to {} · {}{} · {} and {}", row_label(log, 0), row_label(log, log.signals.rows() - 1),
      counted(log.signals.rows(), "row"), sample_time.empty() ? "" : ", sample time " + sample_time,
      counted(std::ssize(log.states), "output"), counted(std::ssize(log.inputs), "input")));
}

std::string cards(const Evidence& evidence, const Comparison& comparison) {
  const auto card = [](std::string_view figure, std::string_view label) {
    return wrapped("div", tagged("b", figure) + escape_markup(label));
  };
  const auto tally = [&](Index count, const std::string& noun) {
    return card(std::to_string(count), count == 1 ? noun : noun + 's');
  };
  std::string html =
      evidence.shifts.empty() ? "" : tally(std::ssize(evidence.shifts), "lasting shift");
  html += tally(evidence.event_count, "event") +
          card(percent(flagged_share(evidence.fit)), "of the fitted steps flagged");
  if (const Index rows = evidence.held_out().size(); rows > 0) {
    const auto alarms = static_cast<double>(evidence.flagged.tail(rows).count());
    html += card(percent(alarms / static_cast<double>(rows)), "of the held-out rows alarm");
  }
  if (evidence.flagged.any() || !evidence.shifts.empty())
    html += card(evidence.log.states[evidence.states[0]], "most involved");
  const PredictionFit& telling = telling_fit(evidence.fit, comparison.own);
  if (const double fit = median_fit(telling.fit); !std::isnan(fit)) {
    html += card(fit_cell(fit) + "%", "fit, " + horizon_name(telling));
  }
  return wrapped("div class=cards", html);
}

/// The strongest of `events`, and the longest if that is another story.
std::string leading_events(const std::vector<Event>& events, std::string_view noun,
                           const Dataset& log) {
  if (events.empty()) return "";
  const Event& longest = *std::ranges::max_element(events, {}, event_steps);
  std::string text = event_sentence(fmt::format("The strongest {} comes", noun), events[0], log);
  if (event_steps(longest) >= std::max<Index>(10, 2 * event_steps(events[0]))) {
    text += event_sentence(" A longer one starts", longest, log);
  }
  return paragraph(text);
}

std::string held_out_sentence(const Evidence& evidence) {
  const Range rows = evidence.held_out();
  const Index alarms = evidence.flagged.tail(rows.size()).count();
  return fmt::format("From {} on, the log was held out of the fit: {} of those {} an alarm.",
                     row_label(evidence.log, rows.begin),
                     alarms == 0 ? "none" : std::to_string(alarms),
                     counted(rows.size(), "row") + (alarms > 1 ? " raise" : " raises"));
}

std::string notices_list(const Fit& fit) {
  constexpr std::size_t kMostNotices = 30;
  std::vector<std::string> messages;
  for (const auto* notices : {&fit.notices, &fit.dataset.notices}) {
    for (const Notice& notice : *notices) messages.push_back(notice.message);
  }
  if (messages.empty()) return "";
  const std::string title = counted(std::ssize(messages), "notice") + " about this log";
  messages.resize(std::min(messages.size(), kMostNotices));
  return messages.size() > 2 ? folded(title, bullets(messages))
                             : tagged("h3", title) + bullets(messages);
}

std::string events_table(std::span<const Event> events, const Dataset& log) {
  std::vector<TextRow> rows{{"From", "To", "Steps", "Peak score", "Kind", "Most involved"}};
  for (const Event& event : events) {
    rows.push_back(
        {row_label(log, event.start), row_label(log, event.end), std::to_string(event_steps(event)),
         peak_text(event.peak), std::string(to_string(event.kind)),
         listed(std::span(event.channels).first(std::min<std::size_t>(event.channels.size(), 2)))});
  }
  return table(rows, "llrrl");
}

std::string ranked_events(std::span<const Event> events, const Dataset& log) {
  if (events.size() <= kEventsInView) return events_table(events, log);
  return events_table(events.first(kEventsInView), log) +
         folded(fmt::format("The next {}", events.size() - kEventsInView),
                events_table(events.subspan(kEventsInView), log));
}

}  // namespace

std::string duration_text(const Clock& clock, double steps) {
  const auto rounded = [](double value) {
    return value >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
  };
  if (!clock.sample_time) return rounded(steps) + (steps == 1 ? " step" : " steps");
  const double time = steps * *clock.sample_time;
  if (clock.format.empty() || clock.format == "number") return rounded(time) + " time units";
  for (const auto& [unit, size] : {std::pair{"days", 86'400.0}, {"h", 3'600.0}, {"min", 60.0}}) {
    if (time >= 2 * size) return fmt::format("{} {}", rounded(time / size), unit);
  }
  return time < 1 ? rounded(1e3 * time) + " ms" : rounded(time) + " s";
}

std::string events_sentence(const Evidence& evidence) {
  const Fit& fit = evidence.fit;
  const Index flagged = fit.findings->flagged.count();
  if (flagged == 0) {
    return fmt::format("None of the {} stands out from the others.",
                       counted(fit.steps, "fitted step"));
  }
  return fmt::format("In {} the plant left its usual behaviour: {} of {} ({}).",
                     counted(evidence.event_count, "event"), flagged, counted(fit.steps, "step"),
                     percent(flagged_share(fit)));
}

std::string poor_fit_finding(const Fit& fit) {
  const Notice* poor = poor_fit_notice(fit);
  return poor == nullptr ? "" : tagged("p class=lead", poor->message);
}

std::string model_finding(const Fit& fit) {
  constexpr Index kMostPaths = 60;
  std::string html = paragraph(fmt::format("Its structure: {}.", choice_text(fit)));
  const std::vector<TextRow> rows = response_rows(fit.model, kMostPaths);
  if (rows.empty()) return html;
  return html + table(rows, "llr") +
         note(
             "The time constant and the dead time are those of the first-order plant that answers "
             "a step most alike.");
}

std::string finding_section(const Evidence& evidence, const Comparison& comparison) {
  const Fit& fit = evidence.fit;
  std::string words = shifts_finding(evidence);
  const bool learned =
      evidence.events.empty() && std::ranges::any_of(evidence.shifts, [&](const Shift& shift) {
        return shift.start < evidence.held_out().begin;
      });
  if (!learned) {
    words = tagged("p class=lead", events_sentence(evidence)) +
            leading_events(evidence.events, "event", evidence.log) + words;
  } else {
    words += paragraph(
        "No single step is abrupt enough to be flagged, so the model has learned these changes as "
        "if they were normal. Check what happened at those times before relying on it.");
  }
  if (evidence.held_out().size() > 0) {
    words += tagged("p class=lead", held_out_sentence(evidence)) +
             leading_events(evidence.alarms, "alarm", evidence.log);
  } else if (evidence.events.empty() && evidence.shifts.empty()) {
    words += paragraph(
        "No lasting shift in level was found either. That does not prove the plant healthy: a slow "
        "drift, or a fault that lasts for most of a log, is learned as normal. To look for one, "
        "fit a period known to be healthy, and hold out the rest.");
  }
  if (const Notice* bent = bent_model_notice(fit)) {
    words = tagged("p class=lead", bent->message) + words;
  }
  words += paragraph(stability_sentence(fit.model) + ' ' + prediction_sentence(fit, comparison));
  return extent_note(evidence.log) + wrapped("div class=finding", poor_fit_finding(fit) + words) +
         cards(evidence, comparison) +
         note(
             "A flag says that a step does not follow the linear model of the other steps. It does "
             "not say why: an attack, a fault, a bad reading and a change of operating mode all "
             "raise one.") +
         notices_list(fit);
}

std::string events_section(const Evidence& evidence) {
  std::string html = paragraph("No fitted step is flagged.");
  if (!evidence.events.empty()) {
    html = note(
               "The strongest come first. In a disturbance the plant was pushed and went on from "
               "there; in a reading only the measurement was off; unknown means that the log "
               "cannot tell.") +
           ranked_events(evidence.events, evidence.log);
  }
  if (!evidence.alarms.empty()) {
    html +=
        tagged("h3", "Alarms in the held-out rows") + ranked_events(evidence.alarms, evidence.log);
  }
  return section("Events", html + shifts_table(evidence));
}

}  // namespace robsid::html
