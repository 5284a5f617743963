#pragma once

#include "framework/engine/executor.hpp"

namespace opconform::engine {

/// The judgement of one case.
struct Verdict {
  std::optional<Failure> failure;
  std::optional<std::string> unsupported;  ///< With the reason.
  /// The wrong elements; those of outputs after the first have index -1.
  std::vector<oracles::WrongElement> wrong;
  Accuracy accuracy;
  std::optional<Histogram> histogram;
  bool ended_worker = false;
  bool cut_short = false;  ///< As in Reply.
  bool refused = false;    ///< It passed by being refused.

  bool passed() const { return !failure && !unsupported; }
  bool failed_as(Kind kind) const { return failure && failure->kind == kind; }
};

/// Judges one reply: its status, the types of its outputs, and their values.
Verdict judge(const spec::Call& call, const spec::Assessment& assessment, const Reply& reply);

/// The outputs that the spec holds to be ideal; any element it leaves open is 1.
std::vector<Tensor> ideal_outputs(const spec::Call& call, const spec::Signature& signature);

}  // namespace opconform::engine
