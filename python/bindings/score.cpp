#include "robsid/score.hpp"

#include "bindings.hpp"

namespace robsid::python {

void bind_score(nb::module_& module) {
  module.attr("FALSE_ALARM_RATE") = kFalseAlarmRate;

  nb::class_<Scores>(module, "Scores")
      .def_ro("scores", &Scores::scores)
      .def_ro("alarms", &Scores::alarms);

  module.def(
      "score",
      [](const Model& model, const Dataset& dataset, std::optional<double> false_alarm_rate,
         int threads) {
        return score(model, dataset, {false_alarm_rate, interruptible(), threads});
      },
      "model"_a, "dataset"_a, "false_alarm_rate"_a, "threads"_a, WithoutGil());
}

}  // namespace robsid::python
