#include "robsid/model.hpp"

#include "bindings.hpp"
#include "robsid/model_file.hpp"
#include "robsid/state_space.hpp"

namespace robsid::python {
namespace {

bool has_lags(const Model& model) { return model.structure.kind() == ModelKind::kLags; }

}  // namespace

void bind_model(nb::module_& module) {
  nb::class_<Structure>(module, "Structure")
      .def_prop_ro("kind", [](const Structure& structure) { return to_string(structure.kind()); })
      .def_ro("lags", &Structure::lags)
      .def_ro("input_lags", &Structure::input_lags)
      .def_ro("delay", &Structure::delay)
      .def_ro("offset", &Structure::offset)
      .def_ro("direct", &Structure::direct)
      .def_ro("order", &Structure::order);

  nb::class_<Model>(module, "Model")
      .def_ro("A", &Model::A)
      .def_ro("B", &Model::B)
      .def_ro("offset", &Model::offset)
      .def("C",
           [](const Model& model) -> Matrix {
             return has_lags(model) ? Matrix::Identity(model.A.rows(), model.A.cols()) : model.C;
           })
      .def("D",
           [](const Model& model) -> Matrix {
             if (model.structure.direct) return model.D;
             return Matrix::Zero(std::ssize(model.states), std::ssize(model.inputs));
           })
      .def("output_offset",
           [](const Model& model) -> Vector {
             return has_lags(model) ? Vector::Zero(model.A.rows()) : model.output_offset;
           })
      .def("K", &kalman_gain)
      .def("noise_covariance", &noise_covariance)
      .def_ro("states", &Model::states)
      .def_ro("inputs", &Model::inputs)
      .def_ro("structure", &Model::structure)
      .def_prop_ro("sample_time", [](const Model& model) { return model.clock.sample_time; })
      .def("state_names", &state_names)
      .def("regressor_names", &regressor_names)
      .def("to_json", [](const Model& model) { return to_json(model); })
      .def("save", &save, "path"_a, WithoutGil());

  module.def(
      "make_model",
      [](const Matrix& a, const Matrix& b, Vector offset, std::vector<std::string> states,
         std::vector<std::string> inputs, std::optional<Index> input_lags, std::vector<Index> delay,
         std::optional<double> sample_time, Matrix c, Matrix d, Vector output_offset, Matrix k,
         Matrix covariance) {
        return make_model(a, b,
                          {.offset = std::move(offset),
                           .states = std::move(states),
                           .inputs = std::move(inputs),
                           .input_lags = input_lags,
                           .delay = std::move(delay),
                           .sample_time = sample_time,
                           .C = std::move(c),
                           .D = std::move(d),
                           .output_offset = std::move(output_offset),
                           .K = std::move(k),
                           .noise_covariance = std::move(covariance)});
      },
      "a"_a, "b"_a, "offset"_a, "states"_a, "inputs"_a, "input_lags"_a, "delay"_a, "sample_time"_a,
      "c"_a, "d"_a, "output_offset"_a, "k"_a, "noise_covariance"_a);
  module.def("model_from_json", &model_from_json, "text"_a);
  module.def("load_model", &load_model, "path"_a, WithoutGil());
}

}  // namespace robsid::python
