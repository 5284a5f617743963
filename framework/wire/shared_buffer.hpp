#pragma once

#include <cstddef>
#include <span>

#include "framework/wire/descriptor.hpp"

namespace opconform::wire {

/// Growable memory that two processes map. It has no name, so it ends with the last of them.
class SharedBuffer {
 public:
  /// Makes new memory, to be passed on by its descriptor.
  SharedBuffer();
  /// Maps memory that the other process made.
  explicit SharedBuffer(Descriptor file);
  SharedBuffer(const SharedBuffer&) = delete;
  SharedBuffer& operator=(const SharedBuffer&) = delete;
  ~SharedBuffer();

  /// For the writer: makes room for `size` bytes. The memory may move.
  std::byte* reserve(size_t size) {
    if (size > mapped_) grow(size);
    return data_;
  }

  /// For the reader: the first `size` bytes, or as many as exist.
  std::span<const std::byte> view(size_t size);

  int descriptor() const { return file_.number(); }

 private:
  size_t file_size() const;
  void grow(size_t size);
  void map(size_t size);

  Descriptor file_;
  std::byte* data_ = nullptr;
  size_t mapped_ = 0;
};

}  // namespace opconform::wire
