#include "framework/wire/frames.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace opconform::wire {
namespace {

/// It starts with a NUL, which no text holds.
constexpr std::string_view mark("\0opcnfm\1", 8);

struct Header {
  std::array<char, mark.size()> start;
  Frame::Kind kind;
  uint64_t number;
  uint64_t size;
};

/// How many bytes come before a mark, or before what may turn out to be one.
size_t stray_bytes(std::string_view bytes) {
  size_t at = bytes.find(mark[0]);
  while (at != std::string_view::npos && !mark.starts_with(bytes.substr(at, mark.size()))) {
    at = bytes.find(mark[0], at + 1);
  }
  return std::min(at, bytes.size());
}

}  // namespace

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (written <= 0) return;
    bytes.remove_prefix(static_cast<size_t>(written));
  }
}

void write_frame(int descriptor, const Frame& frame) {
  Header header{{}, frame.kind, frame.number, frame.bytes.size()};
  mark.copy(header.start.data(), mark.size());
  // In one write, so that a checker which shares the stream cannot come between the two.
  write_all(descriptor,
            std::string(as_text(std::as_bytes(std::span(&header, 1)))).append(frame.bytes));
}

bool read_some(int descriptor, std::string& bytes) {
  std::array<char, 65536> part;
  const ssize_t size = TEMP_FAILURE_RETRY(read(descriptor, part.data(), part.size()));
  if (size > 0) bytes.append(part.data(), static_cast<size_t>(size));
  return size > 0;
}

bool FrameReader::fill(int descriptor) {
  bytes_.erase(0, used_);
  used_ = 0;
  return read_some(descriptor, bytes_);
}

std::optional<Frame> FrameReader::next() {
  const std::string_view rest = std::string_view(bytes_).substr(used_);
  if (const size_t stray = stray_bytes(rest); stray > 0) {
    used_ += stray;
    return Frame{.bytes = rest.substr(0, stray)};
  }
  Header header{};
  if (rest.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, rest.data(), sizeof header);
  if (rest.size() - sizeof header < header.size) return std::nullopt;
  used_ += sizeof header + header.size;
  return Frame{header.kind, header.number, rest.substr(sizeof header, header.size)};
}

}  // namespace opconform::wire
