// Stands in for a worker that a launcher starts: `opconform-relay COMMAND...`.
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "framework/relay/complaints.hpp"
#include "framework/relay/launched_worker.hpp"
#include "framework/wire/codec.hpp"

namespace opconform::relay {
namespace {

class Relay {
 public:
  explicit Relay(char** command) : worker_(command, judge_.progress()) {}

  void run() {
    if (const auto size = judge_.receive()) greet(*size);
    while (const auto size = judge_.receive()) run_batch(*size);
  }

 private:
  wire::Reader ask(const auto& message) {
    wire::Writer write(request_);
    write(message);
    return wire::Reader(worker_.ask(request_.view(write.size())));
  }

  void greet(size_t size) {
    wire::Greeting greeting;
    wire::Reader(judge_.requests.view(size))(greeting);
    greeting.may_fork = false;
    wire::Declaration declaration;
    ask(greeting)(declaration);
    wire::Writer write(judge_.replies);
    write(declaration);
    judge_.send(write.size());
  }

  /// Calls go one at a time, so that a complaint belongs to the call during which it came.
  void run_batch(size_t size) {
    wire::Reader read(judge_.requests.view(size));
    wire::Writer write(judge_.replies);
    wire::Call call;
    wire::Call next;
    wire::Result result;
    while (!read.finished() && !wire::ends_worker(result.status)) {
      read(next);
      if (next.again) {
        call.poison = next.poison;
      } else {
        call = next;
      }
      ask(call)(result);
      const auto complaint = find_complaint(worker_.printed());
      if (complaint) result = {complaint->status, result.kernel_nanoseconds, complaint->text};
      write(result);
      judge_.progress().reply_bytes = write.size();
    }
    judge_.send(write.size());
  }

  wire::Channel judge_;
  LaunchedWorker worker_;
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
