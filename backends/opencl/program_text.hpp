// The source that a device compiles.
#pragma once

#include <opconform/backend.h>

#include <string>
#include <string_view>

namespace opconform::opencl {

/// The type that a kernel computes in. The dtype in memory is a run-time argument, so that a file
/// is compiled at most four times rather than once for each dtype.
enum class Arithmetic { float32, float64, int64, uint64 };

Arithmetic arithmetic_of(oc_dtype dtype);

/// A file of kernels/, by its name.
std::string_view embedded_file(std::string_view name);

/// `file` and all that it builds on. `dialect` is the file that spells the keywords of a compiler.
std::string program_text(std::string_view dialect, std::string_view file, Arithmetic arithmetic);

}  // namespace opconform::opencl
