#include "robsid/dataset.hpp"

#include "bindings.hpp"

namespace robsid::python {

void bind_dataset(nb::module_& module) {
  nb::class_<Notice>(module, "Notice")
      .def_ro("kind", &Notice::kind)
      .def_ro("message", &Notice::message)
      .def_ro("columns", &Notice::columns);

  nb::class_<Range>(module, "Range").def_ro("begin", &Range::begin).def_ro("end", &Range::end);

  nb::class_<Dataset>(module, "Dataset")
      .def_ro("states", &Dataset::states)
      .def_ro("inputs", &Dataset::inputs)
      .def_ro("runs", &Dataset::runs)
      .def_ro("notices", &Dataset::notices)
      .def_prop_ro("signals", [](const Dataset& dataset) {
        const MatrixView view = dataset.signals.view();
        return nb::ndarray<const double, nb::numpy, nb::ndim<2>>(
            view.data, {static_cast<std::size_t>(view.rows), static_cast<std::size_t>(view.cols)},
            nb::handle(), {view.row_stride, view.col_stride});
      });

  module.def(
      "make_dataset",
      [](const std::vector<std::pair<MatrixView, std::optional<MatrixView>>>& tables,
         std::vector<std::string> states, std::vector<std::string> inputs, int threads) {
        std::vector<Run> runs;
        runs.reserve(tables.size());
        for (const auto& [x, u] : tables) runs.push_back({x, u.value_or(MatrixView())});
        return make_dataset(
            runs, {.states = std::move(states), .inputs = std::move(inputs), .threads = threads});
      },
      "runs"_a, "states"_a, "inputs"_a, "threads"_a, WithoutGil());
}

}  // namespace robsid::python
