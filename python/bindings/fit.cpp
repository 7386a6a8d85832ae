#include "robsid/fit.hpp"

#include "bindings.hpp"

namespace robsid::python {

void bind_fit(nb::module_& module) {
  nb::class_<FitOptions>(module, "FitOptions")
      .def(
          "__init__",
          [](FitOptions* self, std::string_view method, std::optional<Index> lags,
             std::optional<Index> input_lags, std::vector<Index> delay, bool offset,
             double false_alarm_rate, double tolerance, int max_iterations, int threads) {
            new (self) FitOptions{.method = parse_method(method),
                                  .lags = lags.value_or(1),
                                  .choose_lags = !lags,
                                  .input_lags = input_lags,
                                  .delay = std::move(delay),
                                  .offset = offset,
                                  .false_alarm_rate = false_alarm_rate,
                                  .stopping = {tolerance, max_iterations},
                                  .threads = threads,
                                  .progress = interruptible()};
          },
          "method"_a, "lags"_a, "input_lags"_a, "delay"_a, "offset"_a, "false_alarm_rate"_a,
          "tolerance"_a, "max_iterations"_a, "threads"_a)
      .def_rw("constraints", &FitOptions::constraints)
      .def_rw("threads", &FitOptions::threads);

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
      .def_ro("dataset", &Fit::dataset)
      .def_ro("notices", &Fit::notices);

  module.def("fit", &fit, "dataset"_a, "options"_a, WithoutGil());
  module.def(
      "disturbances", [](const Fit& result, int threads) { return disturbances(result, threads); },
      "fit"_a, "threads"_a, WithoutGil());
}

}  // namespace robsid::python
