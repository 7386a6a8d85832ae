#include "robsid/reproduce.hpp"

#include <memory>

#include "commands.hpp"
#include "robsid/errors.hpp"

namespace robsid::cli {
namespace {

struct ReproduceArguments {
  ReproduceOptions options{};
  Index seed = 0;
  std::string folder = "figures";
};

ExitStatus run_reproduce(const ReproduceArguments& given, Session& session) {
  if (given.seed < 0) throw InputError("--seed must not be negative");
  ReproduceOptions options = given.options;
  options.seed = given.seed;
  options.progress = session.progress();
  for (const std::filesystem::path& path : save_figures(reproduce(options), given.folder)) {
    session.print(path.string() + '\n');
  }
  return kDone;
}

}  // namespace

Command reproduce_command() {
  const auto given = std::make_shared<ReproduceArguments>();
  return {.name = "reproduce",
          .summary = "Redraw the paper's figures, and a map of recovery, as SVG and CSV",
          .flags = {{"-o,--output", &given->folder, "FOLDER", "Where to (default: figures)"},
                    {"--seeds", &given->options.seeds, "N", "Plants and logs (default: 100)"},
                    {"--seed", &given->seed, "N", "The first seed (default: 0)"},
                    {"--threads", &given->options.threads, "N", "Default: all cores"}},
          .run = [given](Session& session) { return run_reproduce(*given, session); }};
}

}  // namespace robsid::cli
