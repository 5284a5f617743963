#include "oracles/copies.hpp"

namespace opconform::oracles {
namespace {

constexpr int64_t most_held = 512;

template <size_t Width>
void fill(std::byte* target, const std::byte* element, int64_t count) {
  std::array<std::byte, Width> value;
  std::memcpy(value.data(), element, Width);
  for (; count > 0; --count, target += Width) std::memcpy(target, value.data(), Width);
}

}  // namespace

Copies::Copies(Output& output)
    : output_(output),
      buffer_(output.dtype(), {std::min(output.size(), most_held)}),
      width_(info(output.dtype()).size),
      room_(buffer_.size()) {}

void Copies::flush(int64_t passed_over) {
  output_.expect_copy(done_, buffer_, 0, held_);
  done_ += held_ + passed_over;
  held_ = 0;
  room_ = std::min(buffer_.size(), output_.size() - done_);
}

void Copies::add_directly(const Tensor& source, int64_t start, int64_t count) {
  flush(count);
  output_.expect_copy(done_ - count, source, start, count);
}

void Copies::repeat(const Tensor& source, int64_t index, int64_t count) {
  const std::byte* element = source.element(index).data();
  while (count > 0 && room_ > 0) {
    const int64_t some = std::min(count, room_);
    static constexpr std::array by_width{fill<1>, fill<2>, fill<4>, fill<8>, fill<16>};
    by_width[static_cast<size_t>(std::countr_zero(static_cast<uint64_t>(width_)))](
        buffer_.bytes().data() + held_ * width_, element, some);
    held_ += some;
    room_ -= some;
    count -= some;
    if (room_ == 0) flush();
  }
}

void Copies::unspecified(int64_t count) {
  flush(count);
  output_.unspecified(count);
}

}  // namespace opconform::oracles
