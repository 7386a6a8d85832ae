// The library from C++: fits an attacked plant, and saves the model.

#include <Eigen/Core>
#include <exception>
#include <iostream>
#include <robsid/robsid.hpp>

int main() try {
  const robsid::Model plant = robsid::paper_system(6, 2);
  const robsid::Simulation log = robsid::simulate(plant, {.steps = 1000, .share = 0.2});

  // Your own data: any Eigen matrices with time along the rows, or robsid::read_log("plant.csv").
  Eigen::MatrixXd table(log.dataset.signals.rows(), 8);
  for (robsid::Index col = 0; col < table.cols(); ++col) {
    table.col(col) = Eigen::VectorXd::Map(log.dataset.signals.column(col).data(), table.rows());
  }
  const robsid::Dataset dataset = robsid::make_dataset(table.leftCols(6), table.rightCols(2));

  for (const auto* method : {"least-squares", "sum-of-norms"}) {
    const robsid::Fit fit = robsid::fit(dataset, {.method = robsid::parse_method(method)});
    if (!robsid::converged(fit.status)) return 1;
    std::cout << method << ": A is off by " << (fit.model.A - plant.A).norm() << '\n';
    robsid::save(fit.model, "model.json");
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
