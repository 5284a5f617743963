#include "framework/worker/far_relay.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

#include "framework/wire/frames.hpp"

namespace opconform::worker {
namespace {

using wire::checked;
using wire::Descriptor;
using Kind = wire::Frame::Kind;

constexpr int tick_milliseconds = 10;

class FarRelay {
 public:
  FarRelay(wire::Channel& channel, Descriptor log, pid_t worker)
      : channel_(channel), log_(std::move(log)), worker_(worker) {}

  [[noreturn]] void run() {
    std::array<pollfd, 3> watched{{{STDIN_FILENO, POLLIN, 0},
                                   {channel_.socket.number(), POLLIN, 0},
                                   {log_.number(), POLLIN, 0}}};
    while (true) {
      poll(watched.data(), watched.size(), tick_milliseconds);
      if (watched[0].revents != 0) take_requests();
      send_log();
      if (channel_.progress().step != step_) {
        step_ = channel_.progress().step;
        if (watched[1].revents == 0) send_part();
        send({Kind::step, step_});
      }
      if (watched[1].revents != 0) {
        const auto size = channel_.receive();
        if (size) send_results(Kind::message, *size);
        if (!size) watched[1].fd = watched[2].fd = -1;
      }
      if (int status = 0; waitpid(worker_, &status, WNOHANG) == worker_) report_end(status);
    }
  }

 private:
  static void send(const wire::Frame& frame) { wire::write_frame(STDOUT_FILENO, frame); }

  void take_requests() {
    if (!requests_.fill(STDIN_FILENO)) {
      kill(worker_, SIGKILL);
      std::_Exit(EXIT_SUCCESS);
    }
    while (const auto frame = requests_.next()) {
      if (frame->kind != Kind::message) continue;
      std::memcpy(channel_.requests.reserve(frame->bytes.size()), frame->bytes.data(),
                  frame->bytes.size());
      channel_.progress().reply_bytes = sent_ = 0;
      channel_.send(frame->bytes.size());
    }
  }

  void send_results(Kind kind, size_t end) {
    const std::string_view all = wire::as_text(channel_.replies.view(end));
    send({kind, 0, all.substr(std::min(sent_, all.size()))});
    sent_ = all.size();
  }

  /// So that the judge knows which call a crash or a hang belongs to.
  void send_part() {
    const size_t end = channel_.progress().reply_bytes;
    if (end <= sent_) return;
    // The time that results spend on a slow link is no kernel's.
    send({Kind::step, step_ & ~uint64_t{1}});
    send_results(Kind::part, end);
  }

  /// It reads once, so that a flood cannot keep the steps from the judge.
  void send_log() {
    std::string text;
    if (wire::read_some(log_.number(), text)) send({.bytes = text});
  }

  [[noreturn]] void report_end(int status) {
    send_log();
    send_part();
    const auto& fault = channel_.progress().guard_fault;
    send({Kind::ended, static_cast<uint64_t>(status), {fault.data(), fault.size()}});
    std::_Exit(EXIT_SUCCESS);
  }

  wire::Channel& channel_;
  Descriptor log_;
  pid_t worker_;
  wire::FrameReader requests_;
  uint64_t step_ = 0;
  size_t sent_ = 0;  ///< Of the results of this batch.
};

}  // namespace

void fork_behind_relay(std::optional<wire::Channel>& channel) {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  channel.emplace(Descriptor(ends[0]));
  Descriptor worker_socket(ends[1]);
  checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
  Descriptor log(ends[0]);
  Descriptor worker_output(ends[1]);

  if (const pid_t worker = checked(fork(), "fork"); worker != 0) {
    worker_socket = Descriptor();
    worker_output = Descriptor();
    checked(fcntl(log.number(), F_SETFL, O_NONBLOCK), "fcntl");
    FarRelay(*channel, std::move(log), worker).run();
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  channel->socket = std::move(worker_socket);
  const Descriptor nothing(checked(open("/dev/null", O_RDONLY | O_CLOEXEC), "/dev/null"));
  checked(dup2(nothing.number(), STDIN_FILENO), "dup2");
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) {
    checked(dup2(worker_output.number(), output), "dup2");
  }
}

}  // namespace opconform::worker
