#include "robsid/null_space.hpp"

#include "bindings.hpp"

namespace robsid::python {

void bind_null_space(nb::module_& module) {
  nb::class_<BoundOptions>(module, "BoundOptions")
      .def(
          "__init__",
          [](BoundOptions* self, double effort, int threads) {
            new (self) BoundOptions{effort, threads, interruptible()};
          },
          "effort"_a, "threads"_a);

  nb::class_<NullSpaceConstant>(module, "NullSpaceConstant")
      .def_ro("lower", &NullSpaceConstant::lower)
      .def_ro("upper", &NullSpaceConstant::upper)
      .def_ro("witness", &NullSpaceConstant::witness)
      .def_prop_ro("verdict", [](const NullSpaceConstant& c) { return to_string(c.verdict); })
      .def_ro("bound", &NullSpaceConstant::bound);
  nb::class_<PaperBounds>(module, "PaperBounds")
      .def_ro("lemma1", &PaperBounds::lemma1)
      .def_ro("lemma2", &PaperBounds::lemma2)
      .def_ro("lemma3", &PaperBounds::lemma3)
      .def_ro("lemma3_sharp", &PaperBounds::lemma3_sharp)
      .def_ro("remark2", &PaperBounds::remark2)
      .def_ro("exact", &PaperBounds::exact);
  nb::class_<Amplitude>(module, "Amplitude")
      .def_ro("lower", &Amplitude::lower)
      .def_ro("upper", &Amplitude::upper)
      .def_ro("exact", &Amplitude::exact);
  nb::class_<NoiseErrorBound>(module, "NoiseErrorBound")
      .def_ro("theorem2", &NoiseErrorBound::theorem2)
      .def_ro("sharper", &NoiseErrorBound::sharper);
  nb::class_<KktConstant>(module, "KktConstant")
      .def_ro("upper", &KktConstant::upper)
      .def_ro("distance", &KktConstant::distance);

  module.def("null_space_constant", &null_space_constant, "z"_a, "attacked"_a, "options"_a,
             WithoutGil());
  module.def("paper_bounds", &paper_bounds, "z"_a, "attacked"_a, "options"_a, WithoutGil());
  module.def("self_decomposable_amplitude", &self_decomposable_amplitude, "z"_a, "s"_a, "options"_a,
             WithoutGil());
  module.def("noise_error_bound", &noise_error_bound, "z"_a, "attacked"_a, "constant"_a,
             "noise_sum"_a, "gap"_a, WithoutGil());
  module.def(
      "survivable_attacks",
      [](MatrixView z, const BoundOptions& options) {
        return survivable_attacks(z, options).attacks;
      },
      "z"_a, "options"_a, WithoutGil());
  module.def(
      "kkt_constant",
      [](MatrixView z, MatrixView y, const Matrix& coef, std::string_view loss,
         const BoundOptions& options) {
        return kkt_constant(z, y, coef, parse_loss(loss), options);
      },
      "z"_a, "y"_a, "coef"_a, "loss"_a, "options"_a, WithoutGil());
}

}  // namespace robsid::python
