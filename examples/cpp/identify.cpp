// The library from C++. `identify LOG` fits a log of examples/tanks.json, and saves the model.
// It then recovers a random plant from Eigen matrices.

#include <Eigen/Core>
#include <iostream>
#include <robsid/robsid.hpp>
#include <stdexcept>
#include <string>

namespace {

void from_a_file(const std::string& path) {
  const robsid::Dataset log = robsid::read_log(path, {.inputs = {"u_pump"}});
  const robsid::Fit fit = robsid::fit(log, {.lags = 1});
  for (const robsid::Event& event : robsid::events(fit, {.most = 3})) {
    std::cout << "an event at " << robsid::row_label(log, event.start) << '\n';
  }
  robsid::save(fit.model, "model.json");
}

/// Any Eigen matrices will do, with time along the rows.
robsid::Model from_matrices(const Eigen::MatrixXd& x, const Eigen::MatrixXd& u) {
  const robsid::Dataset log = robsid::make_dataset(x, u);
  const robsid::Fit fit = robsid::fit(log, {.method = robsid::Method::kSumOfNorms});
  if (!robsid::converged(fit.status)) throw std::runtime_error("the fit did not converge");
  return fit.model;
}

Eigen::MatrixXd attacked_table(const robsid::Model& plant) {
  const robsid::Simulation log = robsid::simulate(plant, {.steps = 1000, .share = 0.2});
  const robsid::Signals& signals = log.dataset.signals;
  Eigen::MatrixXd table(signals.rows(), signals.cols());
  for (robsid::Index col = 0; col < table.cols(); ++col) {
    table.col(col) = Eigen::VectorXd::Map(signals.column(col).data(), table.rows());
  }
  return table;
}

}  // namespace

int main(int count, char** words) try {
  if (count > 1) from_a_file(words[1]);

  const robsid::Model plant = robsid::paper_system(6, 2);
  const Eigen::MatrixXd table = attacked_table(plant);
  const robsid::Model model = from_matrices(table.leftCols(6), table.rightCols(2));
  std::cout << "A is off by " << (model.A - plant.A).norm() << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
