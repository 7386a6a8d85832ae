#include "robsid/simulate.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cstdint>

#include "robsid/errors.hpp"

namespace robsid {
namespace {

std::uint64_t fingerprint(const Signals& signals) {
  std::uint64_t hash = 0;
  for (Index col = 0; col < signals.cols(); ++col) {
    for (const double value : signals.column(col)) {
      hash = std::rotl(hash, 5) * 0x100000001b3 + std::bit_cast<std::uint64_t>(value);
    }
  }
  return hash;
}

// Users share seeds, so these bits may never change, on any processor or compiler.
TEST(Simulate, ASeedGivesTheSameBitsEverywhere) {
  std::uint64_t hash = 0;
  for (const char* attack : {"gaussian", "one-sided", "feedback", "burst", "sensor"}) {
    const SimulateOptions options{
        .steps = 2000, .attack = parse_attack(attack), .noise = 1, .seed = 7};
    hash ^= fingerprint(simulate(paper_system(7, 2, 7), options).dataset.signals);
  }
  EXPECT_EQ(hash, 13584360454670931714U);
}

TEST(Simulate, RefusesAPlantThatOverflows) {
  EXPECT_THROW(simulate(make_model(Matrix::Constant(1, 1, 3)), {.steps = 1000}), InputError);
}

}  // namespace
}  // namespace robsid
