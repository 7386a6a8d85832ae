#include "evaluate/involvement.hpp"

namespace robsid {

std::vector<std::string> most_involved(const Vector& squares,
                                       const std::vector<std::string>& names) {
  constexpr std::size_t kMostNames = 5;
  Vector left = squares;
  const double least = left.maxCoeff() / 10;
  std::vector<std::string> found;
  for (Index state = 0; found.size() < kMostNames && left.maxCoeff(&state) >= least;) {
    found.push_back(names[state]);
    left[state] = -1;
  }
  return found;
}

}  // namespace robsid
