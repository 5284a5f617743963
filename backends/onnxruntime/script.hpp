// For `opconform export`: a call as Python that builds the same model and runs it.
#pragma once

#include <opconform/backend.hpp>

#include "backends/onnxruntime/options.hpp"
#include "framework/onnx/model_builder.hpp"

namespace opconform::onnxruntime {

class ScriptWriter {
 public:
  ScriptWriter(Options options, std::string provider)
      : options_(std::move(options)), provider_(std::move(provider)) {}

  /// Into the options' script folder.
  void write(const onnx::Op& op, const abi::Call& call, const onnx::ModelForm& form) const;

 private:
  std::string session_lines() const;

  Options options_;
  std::string provider_;
};

}  // namespace opconform::onnxruntime
