// Runs calls as one-node models.
#pragma once

#include <onnxruntime_cxx_api.h>
#include <opconform/backend.hpp>

#include <string>
#include <vector>

#include "backends/onnxruntime/runtime.hpp"
#include "backends/onnxruntime/session_cache.hpp"
#include "framework/onnx/model_builder.hpp"

namespace opconform::onnxruntime {

class NodeRunner {
 public:
  explicit NodeRunner(Runtime& runtime) : runtime_(runtime), sessions_(runtime) {}

  /// Reports trouble by throwing, as an abi::Kernel does.
  void run(const onnx::Op& op, const abi::Call& call, const onnx::ModelForm& form);

 private:
  void require_intact_fences();
  void bind(const onnx::Model& model);
  Ort::Value wrap(const oc_tensor& tensor, const void* data) const;
  void execute(Ort::Session& session);
  bool run_into_guarded_outputs(Ort::Session& session, const abi::Call& call);
  void run_and_copy_outputs(Ort::Session& session, const abi::Call& call);

  Runtime& runtime_;
  SessionCache sessions_;
  onnx::ModelBuilder builder_;
  Ort::MemoryInfo host_memory_ = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  Ort::RunOptions run_options_;

  // Of the present call; members so that their memory is reused.
  std::string serialised_;
  std::vector<const char*> input_names_;
  std::vector<const char*> output_names_;
  std::vector<std::vector<std::byte>> packed_inputs_;
  std::vector<Ort::Value> inputs_;
  std::vector<Ort::Value> outputs_;
};

}  // namespace opconform::onnxruntime
