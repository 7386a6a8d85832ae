#include "fleet_files.hpp"

#include <sys/stat.h>

#include <array>
#include <filesystem>
#include <map>
#include <utility>

#include "robsid/files.hpp"

namespace robsid::cli {
namespace {

void make_output_folder(const std::filesystem::path& folder) {
  if (folder == "-") {
    throw InputError("with --each, -o, --report and --steps take a folder; --json prints the fits");
  }
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw FileError("make the folder", folder, error);
  const AtomicFile trial(folder / ".robsid");
}

}  // namespace

FleetFiles::FleetFiles(const FitArguments& given, std::span<const Machine> fleet) : given_(&given) {
  for (const std::string& folder : {given.output, given.report, given.steps}) {
    if (folder.empty()) continue;
    make_output_folder(folder);
    if (names_.empty()) names_ = output_names(fleet, given.fit.log.run.empty());
  }
  if (!empty()) require_distinct();
}

std::string FleetFiles::model(Index machine) const {
  return path(given_->output, machine, ".json");
}
std::string FleetFiles::report(Index machine) const {
  return path(given_->report, machine, ".html");
}
std::string FleetFiles::steps(Index machine) const {
  return path(given_->steps, machine, ".steps.csv");
}

std::string FleetFiles::path(const std::string& folder, Index machine, const char* ending) const {
  if (folder.empty()) return "";
  return (std::filesystem::path(folder) / (names_[machine] + ending)).string();
}

/// check_outputs() compares every pair, which a fleet cannot afford; this looks files up by inode.
void FleetFiles::require_distinct() const {
  std::map<std::pair<dev_t, ino_t>, std::string> seen;
  const auto earlier_name = [&](const std::string& path) -> const std::string* {
    struct stat file{};
    if (stat(path.c_str(), &file) != 0) return nullptr;
    const auto [entry, is_new] = seen.try_emplace({file.st_dev, file.st_ino}, path);
    return is_new ? nullptr : &entry->second;
  };
  for (const std::string& input : input_files(given_->fit)) {
    earlier_name(input == "-" ? "/dev/stdin" : input);
  }
  for (Index machine = 0; machine < std::ssize(names_); ++machine) {
    for (const std::string& output : {model(machine), report(machine), steps(machine)}) {
      const std::string* other = output.empty() ? nullptr : earlier_name(output);
      if (other != nullptr)
        require_distinct_output(output, std::array{std::filesystem::path(*other)});
    }
  }
}

}  // namespace robsid::cli
