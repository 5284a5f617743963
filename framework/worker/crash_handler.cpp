#include "framework/worker/crash_handler.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace opconform::worker {
namespace {

wire::Progress* shared_progress = nullptr;
const CallRunner* active_runner = nullptr;

const void* module_of(const void* address) {
  Dl_info found{};
  return dladdr(address, &found) != 0 ? found.dli_fbase : nullptr;
}

void on_fatal_signal(int signal, siginfo_t* info, void* /*context*/) {
  if (signal == SIGSEGV && active_runner != nullptr) {
    active_runner->describe_guard_fault(info->si_addr, shared_progress->guard_fault);
  }
  constexpr int own_frames = 2;  // This handler and the kernel's signal trampoline.
  std::array<void*, 12 + own_frames> frames{};
  const auto end = frames.begin() + backtrace(frames.data(), frames.size());
  // The frames from the worker's own module outward are the same in every crash.
  const auto worker =
      std::find_if(std::min(frames.begin() + own_frames + 1, end), end,
                   [](void* frame) { return module_of(frame) == module_of(&active_runner); });
  backtrace_symbols_fd(frames.data() + own_frames,
                       static_cast<int>(worker - frames.begin()) - own_frames, STDERR_FILENO);
  raise(signal);
}

}  // namespace

void install_crash_handler(wire::Progress& progress, const CallRunner* runner) {
  shared_progress = &progress;
  active_runner = runner;

  // The first backtrace loads the unwinder, which a signal handler must not do.
  void* frame = nullptr;
  backtrace(&frame, 1);

  // A stack of its own lets the handler run after a stack overflow.
  static std::array<std::byte, size_t{128} << 10> memory;
  const stack_t stack{.ss_sp = memory.data(), .ss_flags = 0, .ss_size = memory.size()};
  sigaltstack(&stack, nullptr);

  struct sigaction action{};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace opconform::worker
