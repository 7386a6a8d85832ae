#include "robsid/simulate.hpp"

#include "bindings.hpp"

namespace robsid::python {

void bind_simulate(nb::module_& module) {
  nb::class_<Simulation>(module, "Simulation")
      .def_ro("dataset", &Simulation::dataset)
      .def_ro("truth", &Simulation::truth, nb::rv_policy::copy)
      .def_ro("attacked", &Simulation::attacked)
      .def_ro("disturbances", &Simulation::disturbances);

  module.def("paper_system", &paper_system, "states"_a, "inputs"_a, "seed"_a, WithoutGil());
  module.def(
      "simulate",
      [](const Model& model, Index steps, std::string_view attack, double share,
         std::optional<Index> attacks, double size, std::optional<Index> burst_length,
         std::optional<Matrix> feedback, double noise, double input_size, std::uint64_t seed) {
        return simulate(model, {.steps = steps,
                                .attack = parse_attack(attack),
                                .share = share,
                                .attacks = attacks,
                                .size = size,
                                .burst_length = burst_length,
                                .feedback = std::move(feedback).value_or(Matrix()),
                                .noise = noise,
                                .input_size = input_size,
                                .seed = seed,
                                .progress = interruptible()});
      },
      "model"_a, "steps"_a, "attack"_a, "share"_a, "attacks"_a, "size"_a, "burst_length"_a,
      "feedback"_a, "noise"_a, "input_size"_a, "seed"_a, WithoutGil());
}

}  // namespace robsid::python
