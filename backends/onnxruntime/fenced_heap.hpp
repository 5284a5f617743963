// The memory that kernels ask for themselves: scratch space, and tensors between inserted casts.
// On the ordinary heap, a stray write there kills some later call, and a read of what was never
// set gives whatever an earlier call left.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <mutex>
#include <string>
#include <unordered_map>

namespace opconform::onnxruntime {

/// Each block begins as poison, between two fences.
class FencedHeap : public OrtAllocator {
 public:
  FencedHeap();

  void begin_call();
  /// Where the call wrote outside a block that it allocated; empty if it did not.
  std::string stray_write();

 private:
  /// Kept apart from the blocks, where no stray write reaches.
  using Sizes = std::unordered_map<uint8_t*, size_t>;

  void* allocate(size_t size);
  void release(void* memory);
  void inspect(const uint8_t* block, size_t size);

  Ort::MemoryInfo info_ = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  std::mutex mutex_;
  Sizes of_this_call_;
  Sizes of_sessions_;  ///< Those that have outlived their call.
  std::string stray_write_;
};

}  // namespace opconform::onnxruntime
