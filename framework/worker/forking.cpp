#include "framework/worker/forking.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "framework/wire/descriptor_passing.hpp"

namespace opconform::worker {
namespace {

using wire::checked;

Fork allowed_fork = nullptr;

/// True in the copy. It is forked by way of a process that ends at once, so the judge adopts it.
bool fork_orphan() {
  std::fflush(nullptr);
  if (const pid_t between = checked(allowed_fork(), "fork"); between != 0) {
    TEMP_FAILURE_RETRY(waitpid(between, nullptr, 0));
    return false;
  }
  const pid_t between = getpid();
  if (allowed_fork() != 0) std::_Exit(EXIT_SUCCESS);
  while (getppid() == between) std::this_thread::sleep_for(std::chrono::microseconds(200));
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  return true;
}

}  // namespace

void allow_forking(Fork fork) { allowed_fork = fork; }

bool can_fork() {
  if (allowed_fork == nullptr) return false;
  std::error_code unreadable;
  return std::distance(std::filesystem::directory_iterator("/proc/self/task", unreadable), {}) == 1;
}

void fork_on_request(std::optional<wire::Channel>& channel) {
  while (const auto files = wire::receive_files(channel->socket)) {
    if (!fork_orphan()) continue;
    channel.reset();
    int target = wire::Channel::first_descriptor;
    for (const wire::Descriptor& file : std::span(*files).first(files->size() - 1)) {
      checked(dup2(file.number(), target++), "dup2");
    }
    for (const int output : {STDOUT_FILENO, STDERR_FILENO}) {
      checked(dup2(files->back().number(), output), "dup2");
    }
    channel.emplace().send(static_cast<uint64_t>(getpid()));
    return;
  }
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace opconform::worker
