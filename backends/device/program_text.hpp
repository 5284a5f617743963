// The source that a device compiles.
#pragma once

#include <opconform/backend.h>

#include <string>
#include <string_view>

namespace opconform::device {

/// The type that a kernel computes in. The dtype in memory is a run-time argument, so that a file
/// is compiled at most four times rather than once for each dtype.
enum class Arithmetic { float32, float64, int64, uint64 };

Arithmetic arithmetic_of(oc_dtype dtype);

/// A file of kernels/, by its name.
std::string_view embedded_file(std::string_view name);

struct Dialect {
  std::string_view file;  ///< It spells the compiler's keywords.
  std::string options;
};

/// A fused multiply-add would round otherwise than the same text does in OpenCL.
inline Dialect cuda_dialect() { return {"cuda_dialect.cl", "--std=c++17 --fmad=false"}; }

/// `file` and all that it builds on.
std::string program_text(const Dialect& dialect, std::string_view file, Arithmetic arithmetic);

}  // namespace opconform::device
