#include "framework/cli/runner.hpp"

#include <unistd.h>

#include <csignal>
#include <cstring>

#include "framework/cli/command.hpp"
#include "framework/cli/installation.hpp"
#include "framework/spec/blame.hpp"

namespace opconform::cli {
namespace {

/// No kernel runs in this process, so a crash in it is never a backend's.
void blame_crash(int signal) {
  const spec::OpSpec* spec = spec::spec_at_work();
  if (spec == nullptr) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  for (const char* part :
       {"\nopconform: the spec of ", spec->name.c_str(), " is at fault: it crashed with SIG",
        sigabbrev_np(signal), "; a debugger shows where\n"}) {
    if (write(STDERR_FILENO, part, std::strlen(part)) < 0) break;
  }
  _exit(static_cast<int>(Exit::own_fault));
}

}  // namespace

int run_with_own_specs(int argc, char** argv, const char* opconform,
                       spec::Catalog (*make_catalog)()) noexcept {
  find_installation_of(opconform);
  struct sigaction action{};
  action.sa_handler = blame_crash;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    sigaction(signal, &action, nullptr);
  return run_command_line(argc, argv, make_catalog);
}

}  // namespace opconform::cli
