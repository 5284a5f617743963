#include "framework/relay/launched_worker.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "framework/relay/complaints.hpp"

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

void LaunchedWorker::dismiss() {
  for (Descriptor* pipe : {&input_, &output_, &errors_}) *pipe = Descriptor();
  for (int waits = 0; waits < 1000 && waitpid(launcher_, nullptr, WNOHANG) == 0; ++waits)
    poll(nullptr, 0, 10);
}

void LaunchedWorker::print(std::string_view text) {
  wire::write_all(STDERR_FILENO, text);
  // A complaint may have begun just before this text.
  constexpr size_t overlap = 256;
  const size_t unread = printed_.size() - std::min(printed_.size(), overlap);
  if (printed_.size() < most_printed || !has_complained_) printed_ += text;
  has_complained_ = has_complained_ || find_complaint(std::string_view(printed_).substr(unread));
  if (!has_complained_ && printed_.size() > most_printed / 2)
    printed_.erase(0, printed_.size() - overlap);
}

bool LaunchedWorker::read_errors() {
  std::string text;
  wire::read_some(errors_.number(), text);
  print(text);
  return !text.empty();
}

void LaunchedWorker::end_like(const wire::Frame& ended) {
  ended.bytes.copy(progress_.guard_fault.data(), progress_.guard_fault.size());
  const auto status = static_cast<int>(ended.number);
  if (WIFSIGNALED(status)) {
    std::signal(WTERMSIG(status), SIG_DFL);
    std::raise(WTERMSIG(status));
  }
  std::_Exit(WEXITSTATUS(status));
}

void LaunchedWorker::send(std::span<const std::byte> request) {
  printed_.clear();
  has_complained_ = false;
  wire::write_frame(input_.number(), {Kind::message, 0, wire::as_text(request)});
}

std::optional<wire::Frame> LaunchedWorker::await_frame() {
  if (const auto frame = frames_.next()) {
    if (frame->kind == Kind::step) progress_.step = frame->number;
    if (frame->kind == Kind::text) print(frame->bytes);
    if (frame->kind == Kind::step || frame->kind == Kind::text) return std::nullopt;
    read_errors();
    return frame;
  }
  std::array<pollfd, 2> watched{{{output_.number(), POLLIN, 0}, {errors_.number(), POLLIN, 0}}};
  if (poll(watched.data(), watched.size(), -1) <= 0) return std::nullopt;
  if (watched[1].revents != 0 && !read_errors()) errors_ = Descriptor();
  if (watched[0].revents != 0 && !frames_.fill(output_.number())) {
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(launcher_, &status, 0));
    read_errors();
    return wire::Frame{Kind::ended, static_cast<uint64_t>(status)};
  }
  return std::nullopt;
}

std::span<const std::byte> LaunchedWorker::ask(std::span<const std::byte> request) {
  send(request);
  // The copy is aligned, as a message must be.
  answer_.clear();
  while (true) {
    const auto frame = await_frame();
    if (!frame) continue;
    if (frame->kind == Kind::ended) end_like(*frame);
    answer_ += frame->bytes;
    if (frame->kind == Kind::message) return std::as_bytes(std::span(answer_));
  }
}

bool LaunchedWorker::ask_until_complaint(std::span<const std::byte> request,
                                         const std::function<void(std::string_view)>& take) {
  send(request);
  while (true) {
    const auto frame = await_frame();
    if (has_complained_) return false;
    if (!frame) continue;
    if (frame->kind == Kind::ended) end_like(*frame);
    take(frame->bytes);
    if (frame->kind == Kind::message) return true;
  }
}

}  // namespace opconform::relay
