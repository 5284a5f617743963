#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "framework/engine/lifeline.hpp"
#include "framework/wire/channel.hpp"
#include "framework/wire/descriptor_passing.hpp"

namespace opconform::engine {

using Seconds = std::chrono::duration<double>;

struct TimeLimit {
  Seconds wall;
  Seconds cpu = Seconds::max();  ///< Unlike the wall's, it does not run faster on a busy machine.
};

/// A running worker. It ends, with all that it started, when this is destroyed.
class WorkerProcess {
 public:
  /// An `attended` worker keeps the terminal and is never hurried or killed: it is in a debugger.
  /// Throws InputError if the command cannot be started.
  WorkerProcess(const std::vector<std::string>& command, bool attended);
  /// A copy of `origin`, which has declared that it forks. Throws InputError if that has gone.
  explicit WorkerProcess(const WorkerProcess* origin);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  wire::Channel& channel() { return *channel_; }

  enum class Event : uint8_t { replied, died, timed_out, garbled, over_memory };
  struct Wait {
    Event event;
    uint64_t reply_size = 0;
  };
  /// `in_kernel` applies to each kernel call on its own, and `otherwise` to any other stretch.
  /// After any event but a reply, the worker is dead or dying. Throws Interrupted.
  Wait await_reply(TimeLimit in_kernel, Seconds otherwise, int64_t most_bytes);

  /// Once only. Makes sure that it has ended, and says how, such as "was killed by SIGSEGV".
  std::string stop();
  /// The end of what it printed since the last reply.
  const std::string& log() const { return log_; }

 private:
  /// Makes the channel and the log, and lends their far ends to `start`.
  void connect(const std::function<void(const wire::WorkerFiles<int>&)>& start);
  void tie_to_judge();
  int reap();
  bool has_ended();
  bool drain_log();
  Seconds cpu_time() const;
  bool holds_more_than(int64_t bytes);
  Wait kill_for(Event event) const;

  std::unique_ptr<wire::Channel> channel_;
  wire::Descriptor log_pipe_;
  std::string log_;
  std::optional<Lifeline> lifeline_;
  std::chrono::steady_clock::time_point last_measured_ = std::chrono::steady_clock::now();
  pid_t pid_ = 0;
  bool attended_;
};

}  // namespace opconform::engine
