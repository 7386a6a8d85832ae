#include "belief_flags.hpp"

#include <fmt/core.h>

#include "numbers.hpp"

namespace robsid::cli {
namespace {

KnownEntry parse_known_entry(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  const std::size_t tilde = text.find('~');
  if (equals != std::string::npos && tilde < equals) {
    if (const auto value = as_number<double>(text.substr(equals + 1)))
      return {text.substr(0, tilde), text.substr(tilde + 1, equals - tilde - 1), *value};
  }
  throw InputError(fmt::format(
      "--known is \"{}\", but must be STATE~REGRESSOR=NUMBER, such as level~valve=0", text));
}

}  // namespace

void add_belief_flags(std::vector<Flag>& flags, BeliefFlags& given) {
  add_group(
      flags, "What you know",
      {{"--constraints", &given.file, "FILE", "Beliefs as JSON, in the log's names and times"},
       {"--known", &given.known, "S~R=V", "In the equation of state S, R has coefficient V"},
       {"--trusted", &given.trusted, "FROM..TO", "A period that was healthy, though noisy"},
       {"--exact", &given.exact, "FROM..TO", "A period with no disturbance at all"},
       {"--max-norm", &given.max_norm, "SIZE", "No disturbance is larger"},
       {"--channel", &given.channels, "STATE", "Attacks reach only the states so named"},
       {"--noise", &given.noise, "SIZE", "The noise bound of --trusted and --channel"}});
}

Beliefs beliefs(const BeliefFlags& given) {
  Beliefs stated = given.file.empty() ? Beliefs() : load_beliefs(given.file);
  for (const std::string& entry : given.known) stated.known.push_back(parse_known_entry(entry));
  for (const std::string& period : given.trusted) stated.trusted.push_back(parse_period(period));
  for (const std::string& period : given.exact)
    stated.max_norm.push_back({parse_period(period), 0});
  if (given.max_norm) stated.max_norm.push_back({{}, *given.max_norm});
  stated.channels.insert(stated.channels.end(), given.channels.begin(), given.channels.end());
  if (given.noise) stated.noise_bound = given.noise;
  return stated;
}

}  // namespace robsid::cli
