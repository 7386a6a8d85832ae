#include "bindings.hpp"
#include "robsid/version.hpp"

NB_MODULE(_core, module) {
  using namespace robsid::python;
  // Objects that a daemon thread still holds at exit are no leak.
  nb::set_leak_warnings(false);
  module.def("version", &robsid::version);
  bind_errors();
  bind_dataset(module);
  bind_model(module);
  bind_log(module);
  bind_command(module);
  bind_regress(module);
  bind_fit(module);
  bind_fleet(module);
  bind_cluster(module);
  bind_constraints(module);
  bind_findings(module);
  bind_score(module);
  bind_tracker(module);
  bind_simulate(module);
  bind_state_space(module);
  bind_null_space(module);
  bind_certify(module);
  bind_plan(module);
  bind_validate(module);
  bind_report(module);
  bind_pickling();
}
