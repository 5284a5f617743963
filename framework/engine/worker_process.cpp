#include "framework/engine/worker_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

#include "framework/core/errors.hpp"
#include "framework/engine/interruption.hpp"

namespace opconform::engine {
namespace {

using wire::checked;
using wire::Descriptor;

constexpr int tick_milliseconds = 10;
constexpr size_t log_limit = 4096;

/// `inherited` become descriptors 3 and up; `output` becomes 1 and 2 unless it is negative.
pid_t spawn(const std::vector<std::string>& command, std::span<const int> inherited, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  if (output >= 0) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    // A group of its own lets us end whatever it forks.
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  }
  // By way of higher numbers, so that placing one cannot overwrite another.
  std::vector<Descriptor> copies;
  int target = wire::Channel::first_descriptor;
  for (const int number : inherited) {
    copies.emplace_back(fcntl(number, F_DUPFD_CLOEXEC, 16));
    posix_spawn_file_actions_adddup2(&actions, copies.back().number(), target++);
  }
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = const_cast<char*>(command[i].c_str());
  pid_t pid = 0;
  const int error =
      posix_spawnp(&pid, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0)
    throw InputError(fmt::format("cannot start {}: {}", command[0], std::strerror(error)));
  return pid;
}

}  // namespace

WorkerProcess::WorkerProcess(const std::vector<std::string>& command, bool attended)
    : attended_(attended) {
  connect([&](const wire::WorkerFiles<int>& files) {
    pid_ = spawn(command, std::span(files).first(files.size() - 1), attended ? -1 : files.back());
  });
  if (!attended) tie_to_judge();
}

WorkerProcess::WorkerProcess(const WorkerProcess* origin) : attended_(false) {
  // The copy becomes our own child, so it is timed, ended and waited for like any worker.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  connect([&](const auto& files) { wire::send_files(origin->channel_->socket, files); });
  pid_ = static_cast<pid_t>(channel_->receive().value_or(0));
  if (pid_ == 0) throw InputError("the backend's first process has ended, or cannot fork");
  tie_to_judge();
}

void WorkerProcess::tie_to_judge() {
  lifeline_.emplace(pid_);
  // When the machine runs out of memory, the worker is to go first, and the judge to report it.
  std::ofstream(fmt::format("/proc/{}/oom_score_adj", pid_)) << 1000;
}

void WorkerProcess::connect(const std::function<void(const wire::WorkerFiles<int>&)>& start) {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  const Descriptor worker_socket(ends[1]);
  channel_ = std::make_unique<wire::Channel>(Descriptor(ends[0]));
  checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
  log_pipe_ = Descriptor(ends[0]);
  const Descriptor worker_output(ends[1]);
  checked(fcntl(log_pipe_.number(), F_SETFL, O_NONBLOCK), "fcntl");
  start({worker_socket.number(), channel_->requests.descriptor(), channel_->replies.descriptor(),
         channel_->progress_page.descriptor(), worker_output.number()});
}

WorkerProcess::~WorkerProcess() {
  if (pid_ == 0) return;
  shutdown(channel_->socket.number(), SHUT_RDWR);
  reap();
}

/// Ends the worker, and gives its status.
int WorkerProcess::reap() {
  // It may have left its group.
  for (const pid_t target : {-pid_, pid_}) {
    if (!attended_) kill(target, SIGKILL);
  }
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid_, &status, 0));
  // Its own children are ours now, if we adopt orphans.
  while (TEMP_FAILURE_RETRY(waitpid(-pid_, nullptr, 0)) > 0) {
  }
  pid_ = 0;
  return status;
}

bool WorkerProcess::has_ended() {
  siginfo_t status{};
  waitid(P_PID, static_cast<id_t>(pid_), &status, WEXITED | WNOHANG | WNOWAIT);
  return status.si_pid != 0;
}

/// Reads once, so that a flood cannot keep us from the clock. False if nothing came.
bool WorkerProcess::drain_log() {
  std::array<char, 65536> text;
  const ssize_t size = read(log_pipe_.number(), text.data(), text.size());
  if (size == 0) log_pipe_ = Descriptor();
  if (size <= 0) return false;
  log_.append(text.data(), static_cast<size_t>(size));
  if (log_.size() > log_limit) log_.erase(0, log_.size() - log_limit);
  return true;
}

Seconds WorkerProcess::cpu_time() const {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(pid_, &clock) == 0) clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// Of its own, in RAM. It is measured once a tick at most, so that a flood of text does not pay.
/// RLIMIT_AS would be exact, but drivers and sanitizers reserve far more than they use.
bool WorkerProcess::holds_more_than(int64_t bytes) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_measured_ < std::chrono::milliseconds(tick_milliseconds)) return false;
  last_measured_ = now;
  int64_t mapped = 0;
  int64_t resident = 0;
  int64_t shared = 0;
  std::ifstream(fmt::format("/proc/{}/statm", pid_)) >> mapped >> resident >> shared;
  return (resident - shared) * sysconf(_SC_PAGESIZE) > bytes;
}

WorkerProcess::Wait WorkerProcess::kill_for(Event event) const {
  if (!attended_) kill(pid_, SIGKILL);
  return {event};
}

WorkerProcess::Wait WorkerProcess::await_reply(TimeLimit in_kernel, Seconds otherwise,
                                               int64_t most_bytes) {
  using Clock = std::chrono::steady_clock;
  log_.clear();
  std::optional<uint64_t> step;
  Clock::time_point step_began;
  Seconds cpu_before{};
  while (true) {
    std::array<pollfd, 2> watched{
        {{channel_->socket.number(), POLLIN, 0}, {log_pipe_.number(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), tick_milliseconds);
    if (interruption() != 0) throw Interrupted();
    if (watched[1].revents != 0) drain_log();
    // Each reply is measured, so that whether a leak shows does not hang on when a tick falls.
    if (watched[0].revents != 0) last_measured_ = {};
    if (!attended_ && holds_more_than(most_bytes)) return kill_for(Event::over_memory);
    if (watched[0].revents != 0) {
      if (const auto size = channel_->receive()) return {Event::replied, *size};
      return (watched[0].revents & POLLHUP) != 0 ? Wait{Event::died} : kill_for(Event::garbled);
    }
    // A child that it forked may hold the socket open.
    if (has_ended()) return {Event::died};
    if (const uint64_t now = channel_->progress().step; now != step) {
      step = now;
      step_began = Clock::now();
      cpu_before = cpu_time();
    }
    const TimeLimit limit = *step % 2 == 1 ? in_kernel : TimeLimit{otherwise};
    if (!attended_ &&
        (Clock::now() - step_began > limit.wall || cpu_time() - cpu_before > limit.cpu))
      return kill_for(Event::timed_out);
  }
}

std::string WorkerProcess::stop() {
  // A process closes its socket a moment before its exit status is there to read.
  for (int waited = 0; waited < 2000 && !has_ended(); ++waited) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  const int status = reap();
  for (int reads = 0; reads < 16 && drain_log(); ++reads) {
  }
  // A scheduler signals every process of a job, and may come to the judge last.
  if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGINT))
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
  if (interruption() != 0) throw Interrupted();
  if (!WIFSIGNALED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  const char* name = sigabbrev_np(WTERMSIG(status));
  return name ? fmt::format("was killed by SIG{}", name)
              : fmt::format("was killed by signal {}", WTERMSIG(status));
}

}  // namespace opconform::engine
