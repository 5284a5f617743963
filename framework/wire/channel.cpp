#include "framework/wire/channel.hpp"

#include <fcntl.h>
#include <sys/socket.h>

namespace opconform::wire {
namespace {

/// Comes with each size, so that what a kernel writes to the socket is never taken for one.
constexpr uint64_t mark = 0x6F70'636F'6E66'726D;

/// Programs that a kernel starts must not keep the channel open after the worker has gone.
Descriptor inherit(int place) {
  const int number = Channel::first_descriptor + place;
  checked(fcntl(number, F_SETFD, FD_CLOEXEC), "the worker is started by opconform, not by hand");
  return Descriptor(number);
}

}  // namespace

Channel::Channel(Descriptor judge_socket) : socket(std::move(judge_socket)) { progress(); }

Channel::Channel()
    : socket(inherit(0)), requests(inherit(1)), replies(inherit(2)), progress_page(inherit(3)) {}

void Channel::send(uint64_t size) const {
  const std::array<uint64_t, 2> words{mark, size};
  TEMP_FAILURE_RETRY(::send(socket.number(), words.data(), sizeof words, MSG_NOSIGNAL));
}

std::optional<uint64_t> Channel::receive() const {
  std::array<uint64_t, 2> words{};
  const auto received = TEMP_FAILURE_RETRY(recv(socket.number(), words.data(), sizeof words, 0));
  return received == sizeof words && words[0] == mark ? std::optional(words[1]) : std::nullopt;
}

}  // namespace opconform::wire
