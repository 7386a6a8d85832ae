#include "robsid/fleet.hpp"

#include <filesystem>

#include "bindings.hpp"
#include "gil.hpp"
#include "log.hpp"
#include "robsid/errors.hpp"

namespace robsid::python {

namespace {

/// Leaves only the unwinding of an exiting Python to take_gil_or_sleep().
std::exception_ptr raised_by(const nb::object& work, Index machine, int threads) {
  try {
    work(machine, threads);
    return nullptr;
  } catch (const std::exception&) {
    return std::current_exception();
  }
}

}  // namespace

void bind_fleet(nb::module_& module) {
  nb::class_<Machine>(module, "Machine")
      .def_ro("name", &Machine::name)
      .def_ro("bytes", &Machine::bytes)
      .def(
          "read",
          [](const Machine& machine, int threads) {
            return machine.read(threads, interruptible());
          },
          "threads"_a, WithoutGil());

  module.def(
      "read_fleet",
      [](const std::vector<std::filesystem::path>& paths, LogOptions options) {
        options.progress = interruptible();
        options.loader = python_loader();
        return read_fleet(std::vector<std::string>(paths.begin(), paths.end()), options);
      },
      "paths"_a, "options"_a, WithoutGil());

  module.def(
      "for_each_machine",
      [](const std::vector<Index>& bytes, const nb::object& work, int threads) {
        const auto call = [&](Index machine, int share, const Progress& progress) {
          const InterruptedBy scope(progress);
          const GilHeld gil;
          if (!gil) throw Cancelled();
          if (const auto raised =
                  take_gil_or_sleep([&] { return raised_by(work, machine, share); })) {
            std::rethrow_exception(raised);
          }
          return std::function<void()>();
        };
        for_each_machine(bytes, call, threads, interruptible());
      },
      "bytes"_a, "work"_a, "threads"_a, WithoutGil());

  module.def("check_method", [](std::string_view name) { parse_method(name); }, "name"_a);
}

}  // namespace robsid::python
