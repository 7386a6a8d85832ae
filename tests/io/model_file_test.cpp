#include "robsid/model_file.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <random>

#include "robsid/errors.hpp"

namespace robsid {
namespace {

TEST(ModelFile, RoundTripsEveryDouble) {
  std::mt19937_64 bits(1);
  Matrix a(30, 60);
  for (double& value : a.reshaped()) {
    value = std::bit_cast<double>(bits());
    if (!std::isfinite(value)) value = -0.0;
  }
  a(0, 0) = 5e-324;
  const Model model = make_model(a, Matrix::Ones(30, 3),
                                 {.inputs = {"T [°C] \"in\""}, .delay = {4}, .sample_time = 0.1});
  const Model read = model_from_json(to_json(model));
  EXPECT_EQ(read.A, a);
  EXPECT_EQ(read.inputs, model.inputs);
  EXPECT_EQ(read.structure.input_lags, 3);
  EXPECT_EQ(to_json(read), to_json(model));
}

TEST(ModelFile, NamesWhatIsDamaged) {
  const std::string start = R"({"format_version": 1, "states": ["a"], )";
  const std::string second = R"({"format_version": 2, "outputs": ["a"], "A": [[1]], )";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "not valid JSON"},
      {start, "not valid JSON"},
      {std::string(100'000, '['), "nested"},
      {"[1]", "must be an object"},
      {R"({"format_version": 3})", "newer robsid"},
      {second + R"("kind": "arx"})", "\"kind\" must be"},
      {second + R"("states": ["b"]})", "differ"},
      {second + R"("kind": "state-space"})", "\"C\" is missing"},
      {second + R"("c": [[1]]})", "must be spelt \"C\""},
      {second + R"("K": [[1]]})", "belongs to a state-space model"},
      {second + R"("C": [[1]], "order": 2})", "\"A\" has 1 entries"},
      {start + R"("B": [[]]})", "\"A\" is missing"},
      {start + R"("A": [[1, 2]]})", "\"A[0]\" has 2 entries, but must have 1"},
      {start + R"("A": [[null]]})", "\"A[0][0]\" must be a finite number"},
      {start + R"("A": [[1]], "lags": -1})", "\"lags\" must be a whole number"},
      {start + R"("A": [[1]], "inputs": ["a"], "B": [[1]]})", "names must differ"},
      {start + R"("A": [[1]], "time": {"sample_time": 0}})", "sample time"}};
  for (const auto& damaged : cases) {
    EXPECT_THAT([&] { model_from_json(damaged.first); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(damaged.second)));
  }
}

TEST(ModelFile, RefusesToWriteWhatItCouldNotRead) {
  Model model = make_model(Matrix::Identity(2, 2));
  model.A(1, 0) = NAN;
  EXPECT_THROW(to_json(model), InputError);
}

}  // namespace
}  // namespace robsid
