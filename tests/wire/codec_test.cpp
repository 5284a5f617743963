#include "framework/wire/codec.hpp"

#include <gtest/gtest.h>

#include "framework/core/random.hpp"

namespace opconform::wire {
namespace {

class Codec : public ::testing::Test {
 protected:
  Codec() {
    Writer write(buffer);
    write(Result{Status::refused,
                 7,
                 "why",
                 {{.dtype = 3, .shape = shape, .bytes = std::as_bytes(std::span("abcde"))}}});
    bytes.assign(buffer.view(write.size()).begin(), buffer.view(write.size()).end());
  }

  const std::vector<int64_t> shape{2, 3};
  SharedBuffer buffer;
  std::vector<std::byte> bytes;
  Result result;
};

TEST_F(Codec, ReadsWhatWasWritten) {
  Reader read(bytes);
  read(result);
  EXPECT_TRUE(read.finished());
  EXPECT_EQ(result.status, Status::refused);
  EXPECT_EQ(result.message, "why");
  EXPECT_TRUE(std::ranges::equal(result.outputs.at(0).shape, shape));
  EXPECT_EQ(result.outputs.at(0).bytes.size(), 6);
}

TEST_F(Codec, RefusesEveryTruncation) {
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(Reader(std::span(bytes).first(size))(result), Garbled) << size;
}

TEST_F(Codec, NeverPointsOutsideGarbledBytes) {
  Random random(2);
  int refused = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::vector<std::byte> garbled = bytes;
    garbled[static_cast<size_t>(random.between(0, std::ssize(bytes) - 1))] =
        static_cast<std::byte>(random.bits());
    try {
      Reader{garbled}(result);
      for (const TensorView& view : result.outputs) {
        ASSERT_LE(view.bytes.data() + view.bytes.size(), garbled.data() + garbled.size());
        ASSERT_LE(view.shape.size_bytes(), garbled.size());
      }
    } catch (const Garbled&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace opconform::wire
