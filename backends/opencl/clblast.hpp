#pragma once

#include <opconform/opencl.hpp>
#include <optional>

#include "backends/device/libraries.hpp"

namespace opconform::device {

class ClBlast final : public MatrixLibrary {
 public:
  explicit ClBlast(OpenCl& device) : device_(device) {}

  const char* name() const override { return "clblast"; }
  /// Its float16 adds up in float16, and needs an extension that few devices have.
  uint64_t dtypes() const override { return abi::dtype_set(OC_FLOAT32, OC_FLOAT64); }
  void multiply(const abi::Call& call, const Gemm& gemm) override;

 private:
  OpenCl& device_;
  std::optional<SharedLibrary> library_;
};

}  // namespace opconform::device
