#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include "framework/wire/shared_buffer.hpp"

namespace opconform::wire {

/// Where a worker is. The judge reads it while it waits, and after the worker has died.
struct Progress {
  /// Counts up before and after each kernel, so it is odd while one runs.
  std::atomic<uint64_t> step;
  /// The results of the finished calls of this batch.
  std::atomic<uint64_t> reply_bytes;
  /// Set by a worker that is dying of a touch on a guard page: which buffer, and where.
  std::array<char, 128> guard_fault;
};

/// The local transport: messages lie in shared memory, and a socket says when they are ready.
struct Channel {
  /// A worker inherits the socket and the three buffers as descriptors 3 to 6, in this order.
  static constexpr int first_descriptor = 3;

  /// The judge's end; `socket` is its end of a pair.
  explicit Channel(Descriptor judge_socket);
  /// The worker's end, from the inherited descriptors.
  Channel();

  Progress& progress() {
    return *reinterpret_cast<Progress*>(progress_page.reserve(sizeof(Progress)));
  }

  /// Tells the other end that `size` bytes await it. An end that has gone shows in `receive`.
  void send(uint64_t size) const;
  /// Blocks for the next `send`; nothing if the other end has gone, or sent something else.
  std::optional<uint64_t> receive() const;

  Descriptor socket;
  SharedBuffer requests;
  SharedBuffer replies;
  SharedBuffer progress_page;
};

}  // namespace opconform::wire
