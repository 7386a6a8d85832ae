#include "bindings.hpp"
#include "cli.hpp"
#include "log.hpp"

namespace robsid::python {

void bind_command(nb::module_& module) {
  module.def(
      "run_command",
      [](const std::vector<nb::bytes>& words) {
        std::vector<std::string> arguments;
        arguments.reserve(words.size());
        for (const nb::bytes& word : words) arguments.emplace_back(word.c_str(), word.size());
        const GilReleased without_gil;
        return cli::run(arguments, python_loader());
      },
      "arguments"_a);
}

}  // namespace robsid::python
