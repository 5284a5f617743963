#include "framework/engine/lifeline.hpp"

#include <fcntl.h>

#include <csignal>

namespace opconform::engine {

// Closing one end of a pipe signals the owner of the other, if that asked for O_ASYNC. Both ends
// ask, since a dying process closes its files in no set order.
Lifeline::Lifeline(pid_t group) {
  std::array<int, 2> numbers{};
  wire::checked(pipe2(numbers.data(), O_CLOEXEC), "pipe");
  ends_ = {wire::Descriptor(numbers[0]), wire::Descriptor(numbers[1])};
  for (const int end : numbers) {
    // These fail only if the group has already gone.
    fcntl(end, F_SETOWN, -group);
    fcntl(end, F_SETSIG, SIGKILL);
    fcntl(end, F_SETFL, O_ASYNC);
  }
}

}  // namespace opconform::engine
