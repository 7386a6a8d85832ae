#include "robsid/model.hpp"

#include "bindings.hpp"
#include "robsid/model_file.hpp"

namespace robsid::python {

void bind_model(nb::module_& module) {
  nb::class_<Structure>(module, "Structure")
      .def_ro("lags", &Structure::lags)
      .def_ro("input_lags", &Structure::input_lags)
      .def_ro("delay", &Structure::delay)
      .def_ro("offset", &Structure::offset);

  nb::class_<Model>(module, "Model")
      .def_ro("A", &Model::A)
      .def_ro("B", &Model::B)
      .def_ro("offset", &Model::offset)
      .def_ro("states", &Model::states)
      .def_ro("inputs", &Model::inputs)
      .def_ro("structure", &Model::structure)
      .def_prop_ro("sample_time", [](const Model& model) { return model.clock.sample_time; })
      .def("regressor_names", &regressor_names)
      .def("to_json", [](const Model& model) { return to_json(model); })
      .def("save", &save, "path"_a, WithoutGil());

  module.def(
      "make_model",
      [](const Matrix& a, const Matrix& b, Vector offset, std::vector<std::string> states,
         std::vector<std::string> inputs, std::optional<Index> input_lags, std::vector<Index> delay,
         std::optional<double> sample_time) {
        return make_model(a, b,
                          {.offset = std::move(offset),
                           .states = std::move(states),
                           .inputs = std::move(inputs),
                           .input_lags = input_lags,
                           .delay = std::move(delay),
                           .sample_time = sample_time});
      },
      "a"_a, "b"_a, "offset"_a, "states"_a, "inputs"_a, "input_lags"_a, "delay"_a, "sample_time"_a);
  module.def("model_from_json", &model_from_json, "text"_a);
  module.def("load_model", &load_model, "path"_a, WithoutGil());
}

}  // namespace robsid::python
