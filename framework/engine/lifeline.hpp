#pragma once

#include <sys/types.h>

#include <array>

#include "framework/wire/descriptor.hpp"

namespace opconform::engine {

/// Has the kernel kill a process group when this ends, or when the judge does, even by SIGKILL.
/// A worker's own PR_SET_PDEATHSIG reaches none of its children, nor an interpreter that is still
/// starting.
class Lifeline {
 public:
  explicit Lifeline(pid_t group);

 private:
  std::array<wire::Descriptor, 2> ends_;
};

}  // namespace opconform::engine
