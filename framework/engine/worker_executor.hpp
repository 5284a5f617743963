#pragma once

#include <functional>

#include "framework/engine/backend.hpp"
#include "framework/engine/executor.hpp"

namespace opconform::engine {

/// Sends batches to one worker of a backend, and replaces the worker when it dies.
class WorkerExecutor final : public Executor {
 public:
  using Spoils = std::function<bool(const Case&)>;

  /// Toward the op's slowest call, none of this executor's counts for more than `most_counted`.
  explicit WorkerExecutor(const Backend& backend,
                          std::chrono::nanoseconds most_counted = std::chrono::nanoseconds::max())
      : backend_(backend), most_counted_(static_cast<uint64_t>(most_counted.count())) {}

  const Backend& backend() const { return backend_; }
  /// Later requests are for this op. The worker is replaced after each call that `spoils` it.
  void select(const OpSupport& op, Spoils spoils = {}) {
    op_ = &op;
    spoils_ = std::move(spoils);
    backend_time_ = {};
  }

  std::vector<Reply> run(std::span<const Request> requests) override;

  /// Spent inside the backend's calls since `select`.
  Seconds backend_time() const { return backend_time_; }

 private:
  std::vector<Reply> run_batch(std::span<const Request> requests);
  void encode(const Request& request);

  TimeLimit short_limit(uint64_t slowest_nanoseconds) const;
  Reply bury(WorkerProcess::Event event, const std::string& stop);
  /// False if they are garbled.
  bool read_replies(uint64_t size, std::span<const Request> requests,
                    std::atomic<uint64_t>& slowest, std::vector<Reply>& replies);
  std::vector<Reply> find_culprit(std::span<const Request> requests, Reply death);

  const Backend& backend_;
  uint64_t most_counted_;
  const OpSupport* op_ = nullptr;
  Spoils spoils_;
  Seconds backend_time_{};

  std::unique_ptr<WorkerProcess> worker_;
  wire::Call call_;
  wire::Result result_;
};

}  // namespace opconform::engine
