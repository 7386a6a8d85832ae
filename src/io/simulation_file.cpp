#include "io/model_json.hpp"
#include "robsid/simulate.hpp"

namespace robsid {

std::string to_json(const Simulation& simulation) {
  std::vector<Index> rows;
  for (Index row = 0; row < simulation.attacked.size(); ++row) {
    if (simulation.attacked[row]) rows.push_back(row);
  }
  return dump_json({{"model", model_json(simulation.truth)}, {"attacked", rows}});
}

}  // namespace robsid
