#include "robsid/tracker.hpp"

#include "bindings.hpp"

namespace robsid::python {

void bind_tracker(nb::module_& module) {
  nb::class_<Tracker>(module, "Tracker")
      .def(
          "__init__",
          [](Tracker* self, std::vector<std::string> states, std::vector<std::string> inputs,
             std::optional<Index> window, Index lags, std::optional<Index> input_lags,
             std::vector<Index> delay, bool offset, std::optional<double> sample_time) {
            new (self) Tracker(TrackerOptions{std::move(states),
                                              std::move(inputs),
                                              window,
                                              lags,
                                              input_lags,
                                              std::move(delay),
                                              offset,
                                              {.sample_time = sample_time}});
          },
          "states"_a, "inputs"_a, "window"_a, "lags"_a, "input_lags"_a, "delay"_a, "offset"_a,
          "sample_time"_a)
      .def_static(
          "from_json", [](std::string_view text) { return Tracker(tracker_state_from_json(text)); },
          "text"_a, WithoutGil())
      .def_static(
          "load",
          [](const std::filesystem::path& path) { return Tracker(load_tracker_state(path)); },
          "path"_a, WithoutGil())
      .def("to_json", [](const Tracker& tracker) { return to_json(tracker.state()); })
      .def(
          "save",
          [](const Tracker& tracker, const std::filesystem::path& path) {
            save(tracker.state(), path);
          },
          "path"_a)
      .def(
          "set_threads",
          [](Tracker& tracker, int threads) { tracker.set_execution(threads, interruptible()); },
          "threads"_a)
      // The GIL stays held, since it is what keeps two threads out of one tracker.
      .def(
          "push",
          [](Tracker& tracker, MatrixView x, MatrixView u) {
            Vector scores(x.rows);
            std::vector<double> values(x.cols + u.cols);
            for (Index row = 0; row < x.rows; ++row) {
              for (Index col = 0; col < std::ssize(values); ++col)
                values[col] = col < x.cols ? x(row, col) : u(row, col - x.cols);
              const TrackedStep step = tracker.push(values);
              scores[row] = step.score;
              if (step.refitted && PyErr_CheckSignals() != 0) throw nb::python_error();
            }
            return scores;
          },
          "x"_a, "u"_a)
      .def("skip_gap", &Tracker::skip_gap)
      .def_prop_ro("model", &Tracker::model)
      .def_prop_ro("states", [](const Tracker& tracker) { return tracker.layout().states; })
      .def_prop_ro("inputs", [](const Tracker& tracker) { return tracker.layout().inputs; })
      .def_prop_ro("rows", &Tracker::rows);
}

}  // namespace robsid::python
