#pragma once

#include <set>
#include <vector>

#include "framework/wire/messages.hpp"
#include "framework/worker/serve.hpp"

namespace opconform::worker {

/// Starts a backend and keeps what it declares.
class LoadedBackend {
 public:
  LoadedBackend(wire::Greeting greeting, const StartBackend& start);

  const wire::Declaration& declaration() const { return declaration_; }

  oc_status run(uint32_t op, const oc_call& call) const {
    return kernels_[op].function(&call, kernels_[op].state);
  }

 private:
  struct BoundKernel {
    oc_kernel function;
    void* state;
  };

  oc_setup make_setup();
  const char* option(const char* key);
  void add_variant(const char* op, const char* name, const char* values);
  void set_memory(size_t alignment, size_t readable_past_end);
  void refuse_unread_options();

  wire::Greeting greeting_;
  wire::Declaration declaration_;
  std::vector<BoundKernel> kernels_;
  std::set<std::string> asked_options_;
};

}  // namespace opconform::worker
