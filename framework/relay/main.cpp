// Stands in for a worker that a launcher starts: `opconform-relay COMMAND...`.
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "framework/relay/complaints.hpp"
#include "framework/relay/launched_worker.hpp"
#include "framework/wire/codec.hpp"

namespace opconform::relay {
namespace {

/// Repeats are not counted.
int count_calls(std::span<const std::byte> batch) {
  wire::Reader read(batch);
  wire::Call call;
  int calls = 0;
  while (!read.finished()) {
    read(call);
    calls += call.again ? 0 : 1;
  }
  return calls;
}

class Relay {
 public:
  explicit Relay(char** command) : command_(command) {
    for (char** word = command; *word != nullptr; ++word) has_checker_ |= names_a_checker(*word);
  }

  void run() {
    if (const auto size = judge_.receive()) greet(*size);
    while (const auto size = judge_.receive()) run_batch(*size);
  }

 private:
  wire::Reader ask(const auto& message) {
    wire::Writer write(request_);
    write(message);
    return wire::Reader(worker_->ask(request_.view(write.size())));
  }

  wire::Declaration launch() {
    worker_.emplace(command_, judge_.progress());
    wire::Declaration declaration;
    ask(greeting_)(declaration);
    return declaration;
  }

  void greet(size_t size) {
    wire::Reader(judge_.requests.view(size))(greeting_);
    greeting_.may_fork = false;
    wire::Writer write(judge_.replies);
    write(launch());
    judge_.send(write.size());
  }

  /// A complaint does not say which call it is about, so a checker gets one call at a time. Should
  /// one complain that the command does not name, the batch goes to a new worker in that way.
  void run_batch(size_t size) {
    const std::span<const std::byte> batch = judge_.requests.view(size);
    if (has_checker_ || count_calls(batch) == 1) return run_singly(batch, std::nullopt);
    size_t written = 0;
    const auto take = [&](std::string_view results) {
      std::byte* replies = judge_.replies.reserve(written + results.size());
      std::memcpy(replies + written, results.data(), results.size());
      judge_.progress().reply_bytes = written += results.size();
    };
    if (worker_->ask_until_complaint(batch, take)) return judge_.send(written);
    std::optional<Complaint> complaint = find_complaint(worker_->printed());
    if (complaint) complaint->text.insert(0, "(of this call or one shortly before) ");
    judge_.progress().reply_bytes = judge_.progress().step = 0;
    worker_->dismiss();
    if (const std::string error = launch().error; !error.empty()) throw std::runtime_error(error);
    run_singly(batch, complaint);
  }

  /// If no call draws a complaint, the last takes the `earlier` one, so that it is not lost.
  void run_singly(std::span<const std::byte> batch, const std::optional<Complaint>& earlier) {
    wire::Reader read(batch);
    wire::Writer write(judge_.replies);
    wire::Call call;
    wire::Call next;
    wire::Result result;
    int calls_left = count_calls(batch);
    while (!read.finished() && !wire::ends_worker(result.status)) {
      read(next);
      if (next.again) {
        call.poison = next.poison;
      } else {
        call = next;
        --calls_left;
      }
      ask(call)(result);
      auto complaint = find_complaint(worker_->printed());
      if (!complaint && calls_left == 0) complaint = earlier;
      if (complaint) result = {complaint->status, result.kernel_nanoseconds, complaint->text};
      write(result);
      judge_.progress().reply_bytes = write.size();
    }
    judge_.send(write.size());
  }

  wire::Channel judge_;
  char** command_;
  bool has_checker_ = false;
  wire::Greeting greeting_;
  std::optional<LaunchedWorker> worker_;
  wire::SharedBuffer request_;
};

}  // namespace
}  // namespace opconform::relay

int main(int /*count*/, char** arguments) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // It dies of each signal that the worker dies of.
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  try {
    opconform::relay::Relay(arguments + 1).run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "opconform relay: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
