#include "robsid/fit.hpp"

#include "bindings.hpp"

namespace robsid::python {

void bind_fit(nb::module_& module) {
  nb::enum_<Choice>(module, "Choice")
      .value("DEFAULT", Choice::kDefault)
      .value("NO", Choice::kNo)
      .value("YES", Choice::kYes)
      .value("AUTO", Choice::kAuto);

  nb::class_<FitOptions>(module, "FitOptions")
      .def(
          "__init__",
          [](FitOptions* self, std::string_view method, bool offset, double false_alarm_rate,
             double tolerance, int max_iterations, int threads) {
            new (self) FitOptions{.method = parse_method(method),
                                  .offset = offset,
                                  .false_alarm_rate = false_alarm_rate,
                                  .stopping = {tolerance, max_iterations},
                                  .threads = threads,
                                  .progress = interruptible()};
          },
          "method"_a, "offset"_a, "false_alarm_rate"_a, "tolerance"_a, "max_iterations"_a,
          "threads"_a)
      .def_rw("lags", &FitOptions::lags)
      .def_rw("choose_lags", &FitOptions::choose_lags)
      .def_rw("input_lags", &FitOptions::input_lags)
      .def_rw("delay", &FitOptions::delay)
      .def_rw("choose_delay", &FitOptions::choose_delay)
      .def_rw("order", &FitOptions::order)
      .def_rw("choose_order", &FitOptions::choose_order)
      .def_rw("direct", &FitOptions::direct)
      .def_rw("stable", &FitOptions::stable)
      .def_rw("constraints", &FitOptions::constraints)
      .def_rw("threads", &FitOptions::threads);

  nb::class_<Candidate>(module, "Candidate")
      .def_ro("structure", &Candidate::structure)
      .def_ro("error", &Candidate::error)
      .def_ro("chosen", &Candidate::chosen);

  nb::class_<Selection>(module, "Selection")
      .def_ro("candidates", &Selection::candidates)
      .def_ro("free_run", &Selection::free_run)
      .def_ro("feedback", &Selection::feedback)
      .def_ro("held_out_fit", &Selection::held_out_fit);

  nb::class_<Fit>(module, "Fit")
      // A copy, since a reference would keep the whole log alive for as long as the model.
      .def_ro("model", &Fit::model, nb::rv_policy::copy)
      .def_prop_ro("method", [](const Fit& result) { return to_string(result.method); })
      .def_prop_ro("status", [](const Fit& result) { return to_string(result.status); })
      .def_prop_ro("converged", [](const Fit& result) { return converged(result.status); })
      .def_ro("objective", &Fit::objective)
      .def_ro("lower_bound", &Fit::lower_bound)
      .def_ro("iterations", &Fit::iterations)
      .def_ro("steps", &Fit::steps)
      .def_ro("missing_steps", &Fit::missing_steps)
      .def_ro("findings", &Fit::findings)
      .def_ro("selection", &Fit::selection)
      .def_ro("dataset", &Fit::dataset)
      .def_ro("notices", &Fit::notices);

  module.def("fit", &fit, "dataset"_a, "options"_a, WithoutGil());
  module.def(
      "disturbances", [](const Fit& result, int threads) { return disturbances(result, threads); },
      "fit"_a, "threads"_a, WithoutGil());
}

}  // namespace robsid::python
