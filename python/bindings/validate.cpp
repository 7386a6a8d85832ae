#include "robsid/validate.hpp"

#include "bindings.hpp"
#include "robsid/predict.hpp"

namespace robsid::python {

void bind_validate(nb::module_& module) {
  nb::class_<PredictionFit>(module, "PredictionFit")
      .def_ro("horizon", &PredictionFit::horizon)
      .def_ro("unflagged", &PredictionFit::unflagged)
      .def_ro("rows", &PredictionFit::rows)
      .def_ro("fit", &PredictionFit::fit)
      .def_ro("hold", &PredictionFit::hold)
      .def_ro("rmse", &PredictionFit::rmse)
      .def("name", &horizon_name);

  nb::class_<Validation>(module, "Validation")
      .def_ro("states", &Validation::states)
      .def_ro("flagged", &Validation::flagged)
      .def_ro("fits", &Validation::fits)
      .def("summary", [](const Validation& result) { return summary(result); })
      .def("to_json", [](const Validation& result) { return to_json(result); });

  module.attr("HORIZON") = ValidateOptions().horizon;
  module.def(
      "validate",
      [](const Model& model, const Dataset& dataset, Index horizon, std::optional<Vector> labels,
         int threads) {
        return validate(model, dataset,
                        {.horizon = horizon,
                         .labels = std::move(labels).value_or(Vector()),
                         .threads = threads,
                         .progress = interruptible()});
      },
      "model"_a, "dataset"_a, "horizon"_a, "labels"_a, "threads"_a, WithoutGil());

  // A dataset carries the prediction, so that Python gets a view of it and not a copy.
  module.def(
      "predict",
      [](const Model& model, const Dataset& dataset, std::optional<Index> horizon, int threads) {
        return Dataset{.signals = predict(model, dataset, {horizon, threads, interruptible()})};
      },
      "model"_a, "dataset"_a, "horizon"_a, "threads"_a, WithoutGil());
  module.def(
      "respond",
      [](const Model& model, MatrixView inputs, Vector state, Vector inputs_before) {
        return respond(model, inputs,
                       {std::move(state), std::move(inputs_before), interruptible()});
      },
      "model"_a, "inputs"_a, "state"_a, "inputs_before"_a, WithoutGil());
  module.def("state_reading", &state_reading, "model"_a, "outputs"_a, "inputs"_a,
             "inputs_before"_a);
}

}  // namespace robsid::python
