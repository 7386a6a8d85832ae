#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <unordered_map>

#include "core/characters.hpp"
#include "io/encoding.hpp"
#include "robsid/fleet.hpp"

namespace robsid {
namespace {

/// FNV-1a. Unlike a counter, it does not change when other machines come and go, so a later run
/// never writes one machine's model over another's.
std::uint32_t name_hash(std::string_view name) {
  std::uint32_t hash = 2'166'136'261;
  for (const unsigned char byte : name) hash = (hash ^ byte) * 16'777'619;
  return hash;
}

/// Neither a path, a hidden file nor a flag, and short enough for any ending.
std::string safe_file_name(std::string_view name) {
  constexpr std::size_t kLongest = 100;
  std::string safe(name.substr(0, io::text_prefix(name.substr(0, kLongest))));
  const auto is_safe = [](char c) {
    return is_letter(c) || is_digit(c) || c == '-' || c == '.' ||
           static_cast<unsigned char>(c) >= 0x80;
  };
  std::ranges::replace_if(safe, std::not_fn(is_safe), '_');
  if (safe.starts_with('.') || safe.starts_with('-')) safe[0] = '_';
  return safe.empty() ? "_" : safe;
}

std::string plain_output_name(const Machine& machine, bool is_path) {
  if (!is_path) return machine.name;
  return machine.name == "-" ? "stdin" : std::filesystem::path(machine.name).stem().string();
}

}  // namespace

std::vector<std::string> output_names(std::span<const Machine> fleet, bool names_are_paths) {
  std::unordered_map<std::string, Index> uses;
  for (const Machine& machine : fleet) {
    ++uses[lowercase(plain_output_name(machine, names_are_paths))];
  }
  std::vector<std::string> names;
  for (const Machine& machine : fleet) {
    std::string name = plain_output_name(machine, names_are_paths);
    const bool is_shared = uses.at(lowercase(name)) > 1;
    if (is_shared && names_are_paths) {
      name = std::filesystem::path(machine.name).parent_path().filename().append(name).string();
    }
    if (std::string safe = safe_file_name(name); is_shared || safe != name) {
      name = fmt::format("{}-{:08x}", safe, name_hash(machine.name));
      // The same log given twice, or a label that spells out another's hash.
      while (const Index earlier = uses[lowercase(name)]++) {
        name += fmt::format("-{}", earlier + 1);
      }
    }
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace robsid
