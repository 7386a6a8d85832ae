#include "robsid/regress.hpp"

#include "bindings.hpp"

namespace robsid::python {

void bind_regress(nb::module_& module) {
  module.attr("TOLERANCE") = Stopping().tolerance;
  module.attr("MAX_ITERATIONS") = Stopping().max_iterations;

  nb::class_<Redundancy>(module, "Redundancy")
      .def_ro("column", &Redundancy::column)
      .def_ro("combines", &Redundancy::combines);

  nb::class_<Regression>(module, "Regression")
      .def_ro("coef", &Regression::coef)
      .def_ro("objective", &Regression::objective)
      .def_ro("lower_bound", &Regression::lower_bound)
      .def_prop_ro("status", [](const Regression& result) { return to_string(result.status); })
      .def_prop_ro("converged", [](const Regression& result) { return converged(result.status); })
      .def_ro("iterations", &Regression::iterations)
      .def_ro("redundant", &Regression::redundant)
      .def("dual", [](const Regression& result) { return result.dual(); }, WithoutGil());

  module.def(
      "regress",
      [](MatrixView z, MatrixView y, std::string_view loss, std::optional<Vector> weights,
         double tolerance, int max_iterations, int threads) {
        return regress(z, y,
                       {.loss = parse_loss(loss),
                        .weights = std::move(weights).value_or(Vector()),
                        .stopping = {tolerance, max_iterations},
                        .threads = threads,
                        .progress = interruptible()});
      },
      "z"_a, "y"_a, "loss"_a, "weights"_a, "tolerance"_a, "max_iterations"_a, "threads"_a,
      WithoutGil());
}

}  // namespace robsid::python
