#include "framework/wire/poison.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace opconform::wire {
namespace {

TEST(Poison, FillsExactlyItsSpanWithWhatTheJudgeExpects) {
  for (size_t size = 0; size < 130; ++size) {
    std::vector<std::byte> memory(size + 1);
    fill_with_poison(std::span(memory).first(size), 0xF7);
    for (size_t offset = 0; offset < size; ++offset) {
      ASSERT_EQ(memory[offset], poison_at(0xF7, offset)) << offset << " of " << size;
    }
    EXPECT_EQ(memory[size], std::byte{0});
  }
}

TEST(Poison, DiffersBetweenNeighbouringElementsOfEveryWidth) {
  for (const size_t width : {1, 2, 4, 8, 16}) {
    for (size_t offset = 0; offset < 64; ++offset) {
      EXPECT_NE(poison_at(0xF7, offset), poison_at(0xF7, offset + width));
    }
  }
}

}  // namespace
}  // namespace opconform::wire
