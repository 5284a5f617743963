#include "framework/wire/channel.hpp"

#include <fcntl.h>
#include <sys/socket.h>

namespace opconform::wire {
namespace {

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
  TEMP_FAILURE_RETRY(::send(socket.number(), &size, sizeof size, MSG_NOSIGNAL));
}

std::optional<uint64_t> Channel::receive() const {
  uint64_t size = 0;
  const auto received = TEMP_FAILURE_RETRY(recv(socket.number(), &size, sizeof size, 0));
  return received == sizeof size ? std::optional(size) : std::nullopt;
}

}  // namespace opconform::wire
