// The loaded ONNX Runtime, set up to run single nodes as they are written.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <string>

#include "backends/onnxruntime/fenced_heap.hpp"
#include "backends/onnxruntime/options.hpp"

namespace opconform::onnxruntime {

/// Points the Ort:: wrappers at the library. Throws if it is too old for the options.
void bind_api(const OrtApiBase& library, const Options& options);

class Runtime {
 public:
  /// bind_api() must have been called.
  explicit Runtime(const Options& options);

  const std::string& provider() const { return provider_; }
  int newest_opset() const { return newest_opset_; }
  /// Only the CPU provider's sessions use it, and only with `heap=fenced`.
  FencedHeap& heap() { return heap_; }

  /// `model` is a serialised ModelProto. Throws Ort::Exception.
  Ort::Session open(const std::string& model) const;

 private:
  FencedHeap heap_;
  Ort::Env env_;
  Ort::SessionOptions session_options_;
  /// Found before a provider is added, since the provider may lack the op that finds it.
  int newest_opset_;
  std::string provider_;
};

}  // namespace opconform::onnxruntime
