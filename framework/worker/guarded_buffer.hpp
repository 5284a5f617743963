#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace opconform::worker {

struct Placement {
  bool guard_start = false;  ///< Which end touches a guard page; only one can.
  size_t alignment = 1;
  size_t readable_past_end = 0;
  size_t skew = 0;  ///< Bytes between the buffer and the guard, to misalign it.
};

/// Memory for one tensor, between two inaccessible regions, with canaries on both sides. The
/// mapping is reused from call to call, since a fresh one costs more than a small kernel.
class GuardedBuffer {
 public:
  GuardedBuffer() = default;
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer();

  /// Ends the previous placement and returns `size` bytes of undefined content.
  std::span<std::byte> place(size_t size, const Placement& placement);
  std::span<std::byte> bytes() const { return placed_; }

  /// The offset from the buffer's start of a canary byte that was overwritten.
  std::optional<ptrdiff_t> damaged_canary() const;
  /// The offset from the buffer's start, if `address` lies in a guard. Safe in a signal handler.
  std::optional<ptrdiff_t> guard_offset(const void* address) const;

 private:
  void remap(size_t capacity);

  std::span<std::byte> mapping_;
  std::span<std::byte> usable_;
  std::span<std::byte> placed_;
  std::span<std::byte> canary_before_;
  std::span<std::byte> canary_after_;
};

}  // namespace opconform::worker
