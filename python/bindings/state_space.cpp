#include "robsid/state_space.hpp"

#include "bindings.hpp"

namespace robsid::python {

void bind_state_space(nb::module_& module) {
  nb::class_<StateSpace>(module, "StateSpace")
      .def_ro("A", &StateSpace::A)
      .def_ro("B", &StateSpace::B)
      .def_ro("C", &StateSpace::C)
      .def_ro("D", &StateSpace::D)
      .def_ro("offset", &StateSpace::offset)
      .def_ro("output_offset", &StateSpace::output_offset)
      .def_ro("K", &StateSpace::K)
      .def_ro("noise_covariance", &StateSpace::noise_covariance)
      .def_ro("states", &StateSpace::states);

  nb::class_<PathResponse>(module, "PathResponse")
      .def_ro("output", &PathResponse::output)
      .def_ro("input", &PathResponse::input)
      .def_prop_ro("shape", [](const PathResponse& path) { return to_string(path.shape); })
      .def_ro("gain", &PathResponse::gain)
      .def_ro("time_constant", &PathResponse::time_constant)
      .def_ro("dead_time", &PathResponse::dead_time);

  module.def("state_space", &state_space, "model"_a);
  module.def("to_continuous", &to_continuous, "model"_a, "sample_time"_a, WithoutGil());
  module.def("poles", &poles, "model"_a, WithoutGil());
  module.def("time_constants", &time_constants, "model"_a, WithoutGil());
  module.def("path_responses", &path_responses, "model"_a, WithoutGil());
  module.def("steady_state_gains", &steady_state_gains, "model"_a, WithoutGil());
}

}  // namespace robsid::python
