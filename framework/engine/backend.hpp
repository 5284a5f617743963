#pragma once

#include <array>
#include <atomic>
#include <map>
#include <mutex>

#include "framework/core/report.hpp"
#include "framework/engine/worker_process.hpp"
#include "framework/spec/catalog.hpp"
#include "framework/wire/messages.hpp"

namespace opconform::engine {

/// How to start a worker for a backend.
struct Launch {
  std::string argument;  ///< As the user gave it.
  std::vector<std::string> command;
  wire::Greeting greeting;
  bool attended = false;
  bool starts_quickly = true;  ///< An interpreter takes seconds to import a framework.
  /// Importing a large framework from a cold disk takes far longer than any one call.
  Seconds load_timeout{60};
  int64_t memory_limit = INT64_MAX;  ///< Of one worker, in bytes.
};

/// What a backend declares for one op, and what has been learnt of its speed.
struct OpSupport {
  uint32_t index = 0;  ///< In the backend's declaration.
  uint64_t dtypes = 0;
  generators::Domain domain;  ///< Less the dtype and conditions of a cell.

  /// Once one call has used up the whole timeout, later hangs are told by a much shorter one.
  mutable std::atomic<bool> has_hung = false;
  /// Of any finished call: in a small batch, and in a large one.
  mutable std::array<std::atomic<uint64_t>, 2> slowest_nanoseconds{};

  bool takes(DType dtype) const { return (dtypes >> static_cast<int>(dtype) & 1) != 0; }
};

/// A backend that has loaded. Threads share it, each with a worker of its own.
class Backend {
 public:
  /// Starts a first worker, to learn what the backend declares. Throws InputError.
  Backend(Launch launch, const spec::Catalog& catalog, Seconds timeout);

  const BackendSummary& summary() const { return summary_; }
  /// The name that it declares, which known findings use.
  const std::string& own_name() const { return own_name_; }
  /// To tell it from another of the same name.
  void rename(std::string name) { summary_.name = std::move(name); }
  bool starts_quickly() const { return launch_.starts_quickly; }
  bool restarts_cheaply() const { return starts_quickly() || origin_ != nullptr; }
  int64_t memory_limit() const { return launch_.memory_limit; }
  Seconds timeout() const { return timeout_; }

  /// Null if it has no such op.
  const OpSupport* support(const spec::OpSpec& spec) const;
  /// Its own allowances for an op, and the user's.
  Allowances allowances(const spec::OpSpec& spec, const std::vector<Grant>& added,
                        bool strict) const;

  /// One that has run nothing yet. Throws InputError.
  std::unique_ptr<WorkerProcess> fresh_worker() const;
  /// For an event other than a timeout. `stop` is what WorkerProcess::stop said.
  std::string describe_end(WorkerProcess::Event event, const std::string& stop) const;

 private:
  std::unique_ptr<WorkerProcess> start(wire::Declaration& declaration) const;
  void adopt(const wire::Declaration& declaration, const spec::Catalog& catalog);
  void note_missing_checks(const wire::Declaration& declaration);

  Launch launch_;
  Seconds timeout_;
  std::string own_name_;
  BackendSummary summary_;
  std::vector<Grant> grants_;
  std::map<const spec::OpSpec*, OpSupport> ops_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<WorkerProcess> first_worker_;
  std::unique_ptr<WorkerProcess> origin_;  ///< Null unless workers are forked.
};

using Backends = std::vector<std::unique_ptr<Backend>>;

/// Loads each, and numbers those whose names clash.
Backends load_backends(const std::vector<Launch>& launches, const spec::Catalog& catalog,
                       Seconds timeout);

}  // namespace opconform::engine
