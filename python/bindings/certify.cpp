#include "robsid/certify.hpp"

#include "bindings.hpp"

namespace robsid::python {

void bind_certify(nb::module_& module) {
  nb::class_<Certificate>(module, "Certificate")
      .def("to_text", [](const Certificate& certificate) { return to_text(certificate); })
      .def("to_json", [](const Certificate& certificate) { return to_json(certificate); })
      .def("save_evidence", &save_evidence, "path"_a, WithoutGil());

  module.def(
      "certify",
      [](const Fit& fitted, std::optional<Index> max_attacks, std::vector<double> noise_bound,
         std::optional<Mask> attacked, const BoundOptions& bounds) {
        return certify(fitted, {max_attacks, std::move(noise_bound), std::move(attacked), bounds});
      },
      "fit"_a, "max_attacks"_a, "noise_bound"_a, "attacked"_a, "bounds"_a, WithoutGil());
}

}  // namespace robsid::python
