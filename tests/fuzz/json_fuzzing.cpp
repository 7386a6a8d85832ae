// The entry points of the fuzzers of JSON files. Changing bytes mostly breaks the syntax, so most
// mutations here change a value of the document instead.
#include "json_fuzzing.hpp"

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <random>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

using Document = nlohmann::ordered_json;

Document edge_value(std::mt19937& random) {
  static const Document kEdges = Document::parse(R"([0, 1, 2, 3, -1, 25, 999, 1000, 1001, 1000000,
      2147483647, 9007199254740992, 9223372036854775807, 18446744073709551615, 0.5, -0.0, 5e-324,
      1e-308, 1e-160, 1e-17, 1e17, 1e160, 1.7e308, -1.7e308, null, true, false, [], {}, "", "*",
      "offset", "..", "\u0000", "%", "%H:%M", "epoch-ns", "number"])");
  return kEdges[random() % kEdges.size()];
}

Document& some_part(Document& whole, std::mt19937& random) {
  Document* part = &whole;
  while (part->is_structured() && !part->empty() && (part == &whole || random() % 6 != 0)) {
    part = &*std::next(part->begin(), static_cast<int>(random() % part->size()));
  }
  return *part;
}

void mutate(Document& whole, std::mt19937& random) {
  const Document other = some_part(whole, random);
  Document& part = some_part(whole, random);
  const auto choice = random() % 8;
  if (choice == 0) {
    part = other;
  } else if (part.is_structured() && !part.empty() && choice < 4) {
    part.erase(std::next(part.begin(), static_cast<int>(random() % part.size())));
  } else if (part.is_array() && !part.empty() && choice < 7) {
    part.push_back(Document(part.back()));
  } else {
    part = edge_value(random);
  }
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  std::mt19937 random(seed);
  Document whole = Document::parse(std::string(data, data + size), nullptr, false);
  if (whole.is_discarded() || random() % 4 == 0) return LLVMFuzzerMutate(data, size, most);
  mutate(whole, random);
  const std::string text = whole.dump();
  return text.size() > most ? size : std::ranges::copy(text, data).out - data;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::srand(1);  // NOLINT(cert-msc51-cpp): a finding must repeat.
  robsid::unless_refused([&] { robsid::read_and_use(std::string(data, data + size)); });
  return 0;
}
// NOLINTEND(readability-identifier-naming)
