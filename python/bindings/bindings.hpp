#pragma once

// What every binding file needs. The converters must be the same in all of them.
#include <nanobind/eigen/dense.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "gil.hpp"
#include "matrix_view.hpp"
#include "robsid/types.hpp"

namespace robsid::python {

namespace nb = nanobind;
using nb::literals::operator""_a;

/// Releases the GIL for the length of a bound function.
using WithoutGil = nb::call_guard<GilReleased>;

/// The Progress for a call made without the GIL: it stops the call when a signal handler raises,
/// as Ctrl-C's does, and Python then sees that exception.
Progress interruptible();

/// Python gives signals to its main thread only. While this lives, interruptible() asks `progress`
/// instead on the thread that made it.
class InterruptedBy {
 public:
  explicit InterruptedBy(const Progress& progress);
  InterruptedBy(const InterruptedBy&) = delete;
  InterruptedBy& operator=(const InterruptedBy&) = delete;
  ~InterruptedBy();
};

void bind_errors();
void bind_dataset(nb::module_& module);
void bind_log(nb::module_& module);
void bind_command(nb::module_& module);
void bind_model(nb::module_& module);
void bind_regress(nb::module_& module);
void bind_findings(nb::module_& module);
void bind_score(nb::module_& module);
void bind_fit(nb::module_& module);
void bind_fleet(nb::module_& module);
void bind_cluster(nb::module_& module);
void bind_constraints(nb::module_& module);
void bind_tracker(nb::module_& module);
void bind_simulate(nb::module_& module);
void bind_state_space(nb::module_& module);
void bind_null_space(nb::module_& module);
void bind_certify(nb::module_& module);
void bind_plan(nb::module_& module);
void bind_validate(nb::module_& module);
void bind_report(nb::module_& module);
void bind_pickling();

}  // namespace robsid::python
