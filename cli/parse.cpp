#include "parse.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <type_traits>

#include "numbers.hpp"
#include "robsid/errors.hpp"
#include "robsid/version.hpp"

namespace robsid::cli {
namespace {

template <class T>
constexpr bool kIsList = false;
template <class T>
constexpr bool kIsList<std::vector<T>> = true;

// CLI11's own conversion would read "010" as eight.
template <class Number>
  requires std::is_arithmetic_v<Number>
void store(const std::string& flag, const std::string& text, Number& target) {
  const std::optional<Number> number = as_number<Number>(text);
  if (!number) {
    throw InputError(fmt::format("{} is \"{}\", but must be a {}number", flag, text,
                                 std::is_integral_v<Number> ? "whole " : ""));
  }
  target = *number;
}

void store(const std::string& /*flag*/, const std::string& text, std::string& target) {
  target = text;
}

template <class T>
void store(const std::string& flag, const std::string& text, std::optional<T>& target) {
  store(flag, text, target.emplace());
}

template <class T>
void store(const std::string& flag, const std::string& text, std::vector<T>& target) {
  store(flag, text, target.emplace_back());
}

template <class T>
CLI::Option* add_flag(CLI::App& app, const Flag& flag, T* target) {
  const std::string name = flag.names.substr(flag.names.rfind(',') + 1);
  const auto store_all = [name, target](const CLI::results_t& texts) {
    if constexpr (kIsList<T>) target->clear();
    for (const std::string& text : texts) store(name, text, *target);
    return true;
  };
  CLI::Option* option = app.add_option(flag.names, CLI::callback_t(store_all), flag.help);
  if constexpr (kIsList<T>) {
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    // A flag takes one word each time, so that it never swallows the logs after it.
    if (option->get_positional()) option->expected(1, -1)->allow_extra_args();
    if (std::is_arithmetic_v<typename T::value_type>) option->delimiter(',');
  }
  return option->option_text(flag.value);
}

CLI::Option* add_flag(CLI::App& app, const Flag& flag, bool* target) {
  return app.add_flag_callback(flag.names, [target] { *target = true; }, flag.help);
}

void add_command(CLI::App& program, const Command& command) {
  CLI::App& app = *program.add_subcommand(command.name, command.summary);
  app.group("Commands")->footer(command.examples);
  for (const Flag& flag : command.flags) {
    std::visit([&](auto* target) { return add_flag(app, flag, target); }, flag.target)
        ->required(flag.required)
        ->group(flag.group);
  }
}

}  // namespace

const Command* parse(std::span<const Command> commands, const std::vector<std::string>& arguments,
                     Session& session) {
  CLI::App program("Robust system identification: the right model from a log with bad steps.",
                   "robsid");
  program.set_version_flag("--version", fmt::format("robsid {}", version()),
                           "Print the version and exit");
  program.footer("`robsid COMMAND --help` describes a command.")->require_subcommand(0, 1);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  for (const Command& command : commands) add_command(program, command);

  const std::string first = arguments.empty() ? "" : arguments.front();
  const auto chosen = std::ranges::find(commands, first, &Command::name);
  if (chosen == commands.end() && !first.starts_with('-')) {
    throw InputError(fmt::format(
        "{}\n\n{}",
        first.empty() ? "a command is needed" : fmt::format("\"{}\" is not a command", first),
        program.help()));
  }
  try {
    program.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForVersion& version) {
    session.print(fmt::format("{}\n", version.what()));
    return nullptr;
  } catch (const CLI::CallForHelp&) {
    session.print(program.help());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see `robsid {}--help`", error.what(),
                                 chosen == commands.end() ? "" : first + ' '));
  }
  if (chosen == commands.end()) throw InputError("a command is needed; see `robsid --help`");
  return &*chosen;
}

}  // namespace robsid::cli
