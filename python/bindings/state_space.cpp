#include "robsid/state_space.hpp"

#include "bindings.hpp"

namespace robsid::python {

void bind_state_space(nb::module_& module) {
  nb::class_<StateSpace>(module, "StateSpace")
      .def_ro("A", &StateSpace::A)
      .def_ro("B", &StateSpace::B)
      .def_ro("C", &StateSpace::C)
      .def_ro("offset", &StateSpace::offset)
      .def_ro("states", &StateSpace::states);

  module.def("state_space", &state_space, "model"_a);
  module.def("to_continuous", &to_continuous, "model"_a, "sample_time"_a, WithoutGil());
  module.def("poles", &poles, "model"_a, WithoutGil());
  module.def("time_constants", &time_constants, "model"_a, WithoutGil());
  module.def("steady_state_gains", &steady_state_gains, "model"_a, WithoutGil());
}

}  // namespace robsid::python
