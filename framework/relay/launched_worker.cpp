#include "framework/relay/launched_worker.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace opconform::relay {
namespace {

using wire::checked;
using wire::Descriptor;
using Kind = wire::Frame::Kind;

constexpr size_t most_printed = size_t{1} << 20;

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
  }

  Descriptor reading;
  Descriptor writing;
};

}  // namespace

LaunchedWorker::LaunchedWorker(char** command, wire::Progress& progress) : progress_(progress) {
  Pipe input;
  Pipe output;
  Pipe errors;
  launcher_ = checked(fork(), "fork");
  if (launcher_ == 0) {
    dup2(input.reading.number(), STDIN_FILENO);
    dup2(output.writing.number(), STDOUT_FILENO);
    dup2(errors.writing.number(), STDERR_FILENO);
    execvp(command[0], command);
    std::perror(command[0]);
    std::_Exit(EXIT_FAILURE);
  }
  std::signal(SIGPIPE, SIG_IGN);
  input_ = std::move(input.writing);
  output_ = std::move(output.reading);
  errors_ = std::move(errors.reading);
  checked(fcntl(errors_.number(), F_SETFL, O_NONBLOCK), "fcntl");
}

void LaunchedWorker::print(std::string_view text) {
  wire::write_all(STDERR_FILENO, text);
  if (printed_.size() < most_printed) printed_ += text;
}

bool LaunchedWorker::read_errors() {
  std::string text;
  wire::read_some(errors_.number(), text);
  print(text);
  return !text.empty();
}

void LaunchedWorker::end_like(int status) {
  read_errors();
  if (WIFSIGNALED(status)) {
    std::signal(WTERMSIG(status), SIG_DFL);
    std::raise(WTERMSIG(status));
  }
  std::_Exit(WEXITSTATUS(status));
}

std::span<const std::byte> LaunchedWorker::ask(std::span<const std::byte> request) {
  printed_.clear();
  wire::write_frame(input_.number(), {Kind::message, 0, wire::as_text(request)});
  std::array<pollfd, 2> watched{{{output_.number(), POLLIN, 0}, {errors_.number(), POLLIN, 0}}};
  while (true) {
    while (const auto frame = frames_.next()) {
      switch (frame->kind) {
        case Kind::step:
          progress_.step = frame->number;
          break;
        case Kind::text:
          print(frame->bytes);
          break;
        case Kind::ended:
          frame->bytes.copy(progress_.guard_fault.data(), progress_.guard_fault.size());
          end_like(static_cast<int>(frame->number));
        case Kind::message:
          read_errors();
          // The copy is aligned, as a message must be.
          answer_ = frame->bytes;
          return std::as_bytes(std::span(answer_));
      }
    }
    if (poll(watched.data(), watched.size(), -1) <= 0) continue;
    if (watched[1].revents != 0 && !read_errors()) watched[1].fd = -1;
    if (watched[0].revents != 0 && !frames_.fill(output_.number())) {
      int status = 0;
      TEMP_FAILURE_RETRY(waitpid(launcher_, &status, 0));
      end_like(status);
    }
  }
}

}  // namespace opconform::relay
