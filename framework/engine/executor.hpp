#pragma once

#include <span>

#include "framework/spec/call.hpp"

namespace opconform::engine {

struct Request {
  const Case& call;
  const spec::Signature& signature;
  uint8_t poison;
  /// Once the op has hung for the whole timeout, a far shorter wait will do for this call.
  bool hasty = false;
  bool again = false;  ///< The same call as in the request before it.
};

struct Reply {
  enum class Status : uint8_t { ok, unsupported, refused, failed };

  Status status = Status::ok;
  std::vector<Tensor> outputs;
  std::string message;  ///< The reason for a status other than `failed`, or a kernel's note.
  Failure failure;      ///< For `failed`: seen without an oracle.
  bool ended_worker = false;
  bool as_before = false;  ///< For a request made `again`, it may stand for all the rest.
  bool cut_short = false;  ///< A hang that was not given the whole timeout.
};

/// Whatever answers calls of one op: a worker process, or the faulty references of `audit`.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Replies in order, to at least the first request. It stops after one that ends the worker.
  virtual std::vector<Reply> run(std::span<const Request> requests) = 0;
};

}  // namespace opconform::engine
