#include "tests/fuzz/readers.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

namespace opconform::fuzz {

static void PrintTo(const Reader& reader, std::ostream* stream) { *stream << reader.name; }

namespace {

class Mutants : public ::testing::TestWithParam<Reader> {};

TEST_P(Mutants, AreReadOrRefusedWithoutHarm) {
  const Reader& reader = GetParam();
  const std::vector<std::string> seeds = reader.seeds();
  for (const std::string& seed : seeds) reader.read(seed);
  const char* asked = std::getenv("OPCONFORM_MUTANTS");
  const int count = asked != nullptr ? std::stoi(asked) : 4000;
  int taken = 0;
  for (int number = 0; number < count; ++number) {
    Random random(static_cast<uint64_t>(number));
    std::string bytes = mutated(random.among(seeds), random);
    while (random.chance(0.3)) bytes = mutated(bytes, random);
    EXPECT_NO_THROW(taken += reader.read(bytes) ? 1 : 0) << "mutant " << number << ": " << bytes;
  }
  EXPECT_GT(taken, count / 10);
  EXPECT_LT(taken, count - count / 20);
}

INSTANTIATE_TEST_SUITE_P(Readers, Mutants, ::testing::ValuesIn(readers()),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace opconform::fuzz
