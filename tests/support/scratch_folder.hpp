#pragma once

#include <filesystem>
#include <random>
#include <string>

namespace robsid {

/// An empty folder that lasts as long as this object.
class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directory(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path_); }

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  [[nodiscard]] auto entries() const {
    return std::distance(std::filesystem::directory_iterator(path_), {});
  }

 private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                ("robsid-test-" + std::to_string(std::random_device()()));
};

}  // namespace robsid
