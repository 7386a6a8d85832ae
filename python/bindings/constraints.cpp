#include "bindings.hpp"
#include "robsid/beliefs.hpp"

namespace robsid::python {

void bind_constraints(nb::module_& module) {
  nb::class_<Constraints>(module, "Constraints")
      .def(nb::init<>())
      .def_rw("A", &Constraints::A)
      .def_rw("B", &Constraints::B)
      .def_rw("D", &Constraints::D)
      .def_rw("offset", &Constraints::offset)
      .def_rw("trusted", &Constraints::trusted)
      .def_rw("max_norm", &Constraints::max_norm)
      .def_rw("lower", &Constraints::lower)
      .def_rw("upper", &Constraints::upper)
      .def_rw("directions", &Constraints::directions)
      .def_rw("channels", &Constraints::channels)
      .def_rw("noise_bound", &Constraints::noise_bound);

  module.def(
      "load_constraints",
      [](const std::filesystem::path& path, const Dataset& dataset, const FitOptions& options) {
        return resolve(load_beliefs(path), dataset, options);
      },
      "path"_a, "dataset"_a, "options"_a);
}

}  // namespace robsid::python
