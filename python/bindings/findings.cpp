#include "bindings.hpp"
#include "robsid/fit.hpp"
#include "robsid/shifts.hpp"

namespace robsid::python {

void bind_findings(nb::module_& module) {
  nb::class_<Findings>(module, "Findings")
      .def_ro("scores", &Findings::scores)
      .def_ro("flagged", &Findings::flagged)
      .def_ro("flagged_steps", &Findings::flagged_steps)
      .def(
          "read_scores",
          [](const Findings& findings) {
            Vector scores(findings.on_disk.rows());
            if (scores.size() > 0)
              findings.on_disk.copy(0, 0, std::span(scores.data(), scores.size()));
            return scores;
          },
          WithoutGil())
      .def_ro("standard_errors", &Findings::standard_errors);

  nb::class_<Event>(module, "Event")
      .def_ro("start", &Event::start)
      .def_ro("end", &Event::end)
      .def_ro("peak", &Event::peak)
      .def_ro("channels", &Event::channels)
      .def_prop_ro("kind", [](const Event& event) { return to_string(event.kind); });

  nb::class_<Shift>(module, "Shift")
      .def_ro("start", &Shift::start)
      .def_ro("end", &Shift::end)
      .def_ro("channel", &Shift::channel)
      .def_ro("usual", &Shift::usual)
      .def_ro("level", &Shift::level)
      .def_ro("strength", &Shift::strength);

  module.def(
      "shifts",
      [](const Fit& result, int threads) { return shifts(result.model, result.dataset, threads); },
      "fit"_a, "threads"_a, WithoutGil());
  module.def("assess", &assess, "fit"_a, "options"_a, WithoutGil());
  module.def(
      "events", [](const Fit& result, int threads) { return events(result, {.threads = threads}); },
      "fit"_a, "threads"_a, WithoutGil());
}

}  // namespace robsid::python
