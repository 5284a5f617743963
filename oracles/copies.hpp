// Data movement in bulk. Short runs are collected and compared together, which costs a fraction of
// comparing each by itself.
#pragma once

#include "oracles/output.hpp"

namespace opconform::oracles {

/// Says what each element of an output copies, in row-major order from the first to the last.
class Copies {
 public:
  explicit Copies(Output& output);

  /// The next `count` elements are those of `source` from `start` on.
  void add(const Tensor& source, int64_t start, int64_t count = 1) {
    if (count == 0) return;
    if (count > room_) return add_directly(source, start, count);
    const std::byte* from = source.bytes().data() + start * width_;
    std::byte* to = buffer_.bytes().data() + held_ * width_;
    // A size that the compiler knows makes one move, and not a call.
    switch (const auto size = static_cast<size_t>(count * width_)) {
      case 1:
        *to = *from;
        break;
      case 2:
        std::memcpy(to, from, 2);
        break;
      case 4:
        std::memcpy(to, from, 4);
        break;
      case 8:
        std::memcpy(to, from, 8);
        break;
      default:
        std::memcpy(to, from, size);
    }
    held_ += count;
    room_ -= count;
    if (room_ == 0) flush();
  }

  /// The next `count` elements are all the same one of `source`.
  void repeat(const Tensor& source, int64_t index, int64_t count);

  void unspecified(int64_t count);

 private:
  void add_directly(const Tensor& source, int64_t start, int64_t count);
  void flush(int64_t passed_over = 0);

  Output& output_;
  Tensor buffer_;
  int64_t width_;
  int64_t done_ = 0;
  int64_t held_ = 0;
  int64_t room_;  ///< Never past the output's end, so that its last element flushes the buffer.
};

}  // namespace opconform::oracles
