#pragma once

#include <deque>
#include <string>
#include <vector>

#include "framework/wire/channel.hpp"
#include "framework/worker/loaded_backend.hpp"
#include "framework/worker/tensor_slot.hpp"

namespace opconform::worker {

/// Runs one call at a time in guarded memory, and checks what only the worker can see.
class CallRunner {
 public:
  CallRunner(const LoadedBackend& backend, wire::Progress& progress);

  /// The result's views last until the next call.
  const wire::Result& run(const wire::Call& call);

  /// Repeats the last call, which gave `result`, and puts the new result in its place.
  void run_again(const wire::Call& call, wire::Result& result);

  /// If `address` is in a guard, says whose. Safe in a signal handler.
  void describe_guard_fault(const void* address, std::span<char> text) const;

 private:
  /// They grow with the calls, and a kernel's pointers into them must stay good.
  using Slots = std::deque<TensorSlot>;

  struct AttributeList {
    std::vector<oc_attribute> values;
    std::vector<const oc_attribute*> pointers;

    void assign(const std::vector<wire::AttributeView>& views);
  };

  oc_call prepare();
  void set_in_kernel(bool in_kernel);
  void* refuse_output(int32_t index);
  void* provide_output(int32_t index, oc_dtype dtype, std::span<const int64_t> shape);
  bool plausible(size_t index, std::span<const int64_t> shape) const;
  bool find_overrun();
  bool find_modified_input();
  void for_each_buffer(auto visit) const;

  const LoadedBackend& backend_;
  wire::Progress& progress_;
  const wire::Call* call_ = nullptr;
  Placement placement_;
  Slots inputs_;
  Slots expected_;
  Slots outputs_;
  std::vector<const oc_tensor*> input_pointers_;
  std::vector<const oc_tensor*> expected_pointers_;
  AttributeList attributes_;
  AttributeList variants_;
  bool inputs_loaded_ = false;
  bool in_kernel_ = false;
  bool impossible_output_ = false;
  std::string message_;
  wire::Result result_;
};

}  // namespace opconform::worker
