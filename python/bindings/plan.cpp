#include "robsid/plan.hpp"

#include "bindings.hpp"
#include "robsid/reproduce.hpp"

namespace robsid::python {
namespace {

void bind_theory(nb::module_& module) {
  nb::class_<Theory>(module, "Theory")
      .def_ro("alpha_min", &Theory::alpha_min)
      .def_ro("alpha_max", &Theory::alpha_max)
      .def_ro("beta_max", &Theory::beta_max)
      .def_ro("gramian_min", &Theory::gramian_min)
      .def_ro("gramian_max", &Theory::gramian_max)
      .def_ro("gramian_trace", &Theory::gramian_trace)
      .def_prop_ro("small_ball_chance", [](const Theory&) { return kSmallBallChance; })
      .def_prop_ro("half_small_ball_chance", [](const Theory&) { return kHalfSmallBallChance; })
      .def_ro("singular_max", &Theory::singular_max)
      .def_ro("singular_min", &Theory::singular_min)
      .def_ro("clean_steps", &Theory::clean_steps)
      .def_ro("theorem3_clean_steps", &Theory::theorem3_clean_steps);

  module.def(
      "theory",
      [](const Model& model, const Matrix& feedback, const Matrix& start, double noise,
         double input_size, Index steps, Index attacks, double confidence) {
        return theory(model, {feedback, start, noise, input_size, steps, attacks, confidence});
      },
      "model"_a, "feedback"_a, "start"_a, "noise"_a, "input_size"_a, "steps"_a, "attacks"_a,
      "confidence"_a, WithoutGil());
}

void bind_reproduce(nb::module_& module) {
  nb::class_<ErrorCurves>(module, "ErrorCurves")
      .def_ro("sum_of_norms", &ErrorCurves::sum_of_norms)
      .def_ro("least_squares", &ErrorCurves::least_squares);
  nb::class_<Reproduction>(module, "Reproduction")
      .def_ro("steps", &Reproduction::steps)
      .def_ro("noiseless", &Reproduction::noiseless)
      .def_ro("noisy", &Reproduction::noisy)
      .def_ro("map_shares", &Reproduction::map_shares)
      .def_ro("map_steps", &Reproduction::map_steps)
      .def_ro("recovery_rate", &Reproduction::recovery_rate)
      .def("save_figures", &save_figures, "folder"_a, WithoutGil());

  module.def(
      "reproduce",
      [](Index seeds, std::uint64_t seed, int threads) {
        return reproduce({seeds, seed, threads, interruptible()});
      },
      "seeds"_a, "seed"_a, "threads"_a, WithoutGil());
}

}  // namespace

void bind_plan(nb::module_& module) {
  bind_theory(module);
  bind_reproduce(module);

  nb::class_<Plan>(module, "Plan")
      .def_ro("steps", &Plan::steps)
      .def_ro("input_sizes", &Plan::input_sizes)
      .def_ro("recovery_rate", &Plan::recovery_rate)
      .def_ro("median_error", &Plan::median_error)
      .def_ro("theory", &Plan::theory)
      .def_ro("unmet", &Plan::unmet)
      .def("to_text", [](const Plan& result) { return to_text(result); })
      .def("to_json", [](const Plan& result) { return to_json(result); });

  module.def(
      "plan",
      [](const Model& model, std::vector<Index> steps, std::vector<double> input_sizes,
         std::string_view attack, double share, std::optional<Index> attacks, double size,
         const Matrix& feedback, double noise, std::string_view method, Index trials,
         std::optional<double> tolerance, double confidence, std::uint64_t seed, int threads) {
        return plan(model, {.steps = std::move(steps),
                            .input_sizes = std::move(input_sizes),
                            .simulation = {.attack = parse_attack(attack),
                                           .share = share,
                                           .attacks = attacks,
                                           .size = size,
                                           .feedback = feedback,
                                           .noise = noise,
                                           .seed = seed},
                            .method = parse_method(method),
                            .trials = trials,
                            .tolerance = tolerance,
                            .confidence = confidence,
                            .threads = threads,
                            .progress = interruptible()});
      },
      "model"_a, "steps"_a, "input_sizes"_a, "attack"_a, "share"_a, "attacks"_a, "size"_a,
      "feedback"_a, "noise"_a, "method"_a, "trials"_a, "tolerance"_a, "confidence"_a, "seed"_a,
      "threads"_a, WithoutGil());
}

}  // namespace robsid::python
