#include "framework/worker/serve.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "framework/wire/channel.hpp"
#include "framework/wire/codec.hpp"
#include "framework/worker/call_runner.hpp"
#include "framework/worker/crash_handler.hpp"
#include "framework/worker/far_relay.hpp"
#include "framework/worker/forking.hpp"
#include "framework/worker/loaded_backend.hpp"
#include "framework/worker/process_state.hpp"

namespace opconform::worker {
namespace {

void run_batch(wire::Channel& channel, size_t size, CallRunner& runner) {
  wire::Reader read(channel.requests.view(size));
  wire::Writer write(channel.replies);
  wire::Call call;
  wire::Call previous;
  wire::Result repeat;
  size_t previous_start = 0;
  while (!read.finished()) {
    std::swap(call, previous);
    read(call);
    if (call.again) {
      wire::Reader(channel.replies.view(write.size()).subspan(previous_start))(repeat);
      previous.poison = call.poison;
      runner.run_again(previous, repeat);
    }
    const wire::Result& result = call.again ? repeat : runner.run(call);
    previous_start = write.size();
    write(result);
    channel.progress().reply_bytes = write.size();
    if (wire::ends_worker(result.status)) break;
  }
  channel.send(write.size());
}

void converse(const StartBackend& start, Transport transport) {
  std::optional<wire::Channel> channel;
  if (transport == Transport::standard_streams) {
    fork_behind_relay(channel);
  } else {
    channel.emplace();
  }
  install_crash_handler(channel->progress(), nullptr);

  const auto greeting_size = channel->receive();
  if (!greeting_size) return;
  wire::Greeting greeting;
  wire::Reader(channel->requests.view(*greeting_size))(greeting);
  const uint64_t forks = fork_depth();
  const LoadedBackend backend(std::move(greeting), start);
  if (fork_depth() != forks) return;
  wire::Writer write(channel->replies);
  write(backend.declaration());
  channel->send(write.size());
  if (backend.declaration().forks) fork_on_request(channel);

  CallRunner runner(backend, channel->progress());
  // Again, because libraries such as LLVM and Paddle put in handlers of their own as they load.
  install_crash_handler(channel->progress(), &runner);
  while (const auto size = channel->receive()) run_batch(*channel, *size, runner);
  wire::checked(fcntl(channel->socket.number(), F_GETFD), "a kernel has closed the channel");
}

}  // namespace

void serve(const StartBackend& start, Transport transport) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Shrinking one crash crashes many times.
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  try {
    converse(start, transport);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "opconform worker: %s\n", error.what());
    std::_Exit(EXIT_FAILURE);
  }
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace opconform::worker
