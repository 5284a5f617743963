// The transport under a launcher: messages as frames in a byte stream, which others may write to.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace opconform::wire {

struct Frame {
  enum class Kind : uint64_t {
    message,  ///< One of messages.hpp.
    step,     ///< `number` is Progress::step.
    text,     ///< What the worker printed, or whatever lay between two frames.
    ended,    ///< `number` is the worker's wait status, and `bytes` its Progress::guard_fault.
    part,     ///< The results of some calls. The `message` that ends the batch has the rest.
  };

  Kind kind = Kind::text;
  uint64_t number = 0;
  std::string_view bytes;
};

inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// An end that has gone shows when it is next read.
void write_all(int descriptor, std::string_view bytes);
void write_frame(int descriptor, const Frame& frame);

/// Appends what one read gives; false at the end, or if a non-blocking descriptor has nothing.
bool read_some(int descriptor, std::string& bytes);

class FrameReader {
 public:
  /// Reads once; false at the end of the stream.
  bool fill(int descriptor);
  /// The next whole frame among what has been read. Its bytes last until `fill`.
  std::optional<Frame> next();

 private:
  std::string bytes_;
  size_t used_ = 0;
};

}  // namespace opconform::wire
