#include "oracles/copies.hpp"

namespace opconform::oracles {
namespace {

constexpr int64_t most_held = 512;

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

void Copies::unspecified(int64_t count) {
  flush(count);
  output_.unspecified(count);
}

}  // namespace opconform::oracles
