#include "framework/engine/interruption.hpp"

#include <atomic>
#include <chrono>
#include <csignal>

namespace opconform::engine {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<int> received = 0;
std::atomic<Clock::time_point> first_received = Clock::time_point::max();

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void on_signal(int signal) {
  const Clock::time_point now = Clock::now();
  if (auto first = Clock::time_point::max(); first_received.compare_exchange_strong(first, now)) {
    received = signal;
  } else if (now - first >= std::chrono::seconds(1)) {
    // No sooner, since timeout(1) signals both its command and that one's process group.
    die_of(signal);
  }
}

}  // namespace

void catch_interruptions() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_signal);
}

int interruption() { return received; }

void note_interruption(Report& report) {
  if (received == 0) return;
  report.interrupted = true;
  report.cut_short = received == SIGINT ? "interrupted by SIGINT" : "interrupted by SIGTERM";
}

void end_if_interrupted() {
  if (received != 0) die_of(received);
}

}  // namespace opconform::engine
