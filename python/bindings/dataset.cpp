#include "robsid/dataset.hpp"

#include "bindings.hpp"
#include "robsid/summary.hpp"
#include "robsid/thin.hpp"

namespace robsid::python {
namespace {

// Both are views, which keep the dataset alive.
nb::ndarray<const double, nb::numpy, nb::ndim<2>> array_of(const Signals& signals) {
  const MatrixView view = signals.view();
  return {view.data,
          {static_cast<std::size_t>(view.rows), static_cast<std::size_t>(view.cols)},
          nb::handle(),
          {view.row_stride, view.col_stride}};
}

nb::ndarray<const Index, nb::numpy, nb::ndim<1>> array_of(const std::vector<Index>& rows) {
  return {rows.data(), {rows.size()}};
}

}  // namespace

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
      .def_ro("ignored", &Dataset::ignored)
      .def_ro("run_names", &Dataset::run_names)
      .def_prop_ro("rows", [](const Dataset& dataset) { return dataset.signals.rows(); })
      .def_prop_ro("in_memory", [](const Dataset& dataset) { return dataset.signals.in_memory(); })
      .def_prop_ro("signals", [](const Dataset& dataset) { return array_of(dataset.signals); })
      .def_prop_ro("source_rows",
                   [](const Dataset& dataset) { return array_of(dataset.source_rows); })
      .def_prop_ro("gaps", [](const Dataset& dataset) { return array_of(dataset.time.gaps); })
      .def_prop_ro("stamps",
                   [](const Dataset& dataset) { return array_of(dataset.time.stamps.values); })
      .def_prop_ro("origin", [](const Dataset& dataset) { return dataset.time.stamps.origin; })
      .def_prop_ro("stamp_decimals",
                   [](const Dataset& dataset) { return dataset.time.stamps.decimals; })
      .def_prop_ro("time_format", [](const Dataset& dataset) { return dataset.time.clock.format; })
      .def_prop_ro("sample_time",
                   [](const Dataset& dataset) { return dataset.time.clock.sample_time; })
      .def_prop_ro("time_column", [](const Dataset& dataset) { return dataset.time.clock.column; })
      .def(
          "slice",
          [](const Dataset& dataset, Index begin, Index end) {
            return slice(dataset, {begin, end});
          },
          "begin"_a, "end"_a)
      .def("as_one_run",
           [](Dataset dataset) {
             dataset.runs = {{0, dataset.signals.rows()}};
             return dataset;
           })
      .def_prop_ro("step_window",
                   [](const Dataset& dataset) {
                     const StepWindow window =
                         step_window(dataset.time.clock).value_or(StepWindow());
                     return std::pair(window.shortest, window.longest);
                   })
      .def("row_label", &row_label, "row"_a)
      .def("summary", [](const Dataset& dataset) { return summary(dataset); });

  module.def(
      "make_dataset",
      [](const std::vector<std::pair<MatrixView, std::optional<MatrixView>>>& tables,
         std::vector<std::string> states, std::vector<std::string> inputs, std::optional<double> dt,
         int threads) {
        std::vector<Run> runs;
        runs.reserve(tables.size());
        for (const auto& [x, u] : tables) runs.push_back({x, u.value_or(MatrixView())});
        return make_dataset(runs, {.states = std::move(states),
                                   .inputs = std::move(inputs),
                                   .dt = dt,
                                   .threads = threads});
      },
      "runs"_a, "states"_a, "inputs"_a, "dt"_a.none(), "threads"_a, WithoutGil());
  module.def(
      "thin",
      [](const Dataset& dataset, Index every, int threads) {
        Thinned thinned = thin(dataset, every, threads);
        return std::pair(std::move(thinned.dataset), std::move(thinned.rows));
      },
      "dataset"_a, "every"_a, "threads"_a, WithoutGil());
}

}  // namespace robsid::python
