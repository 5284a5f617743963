// Elementary functions of many doubles at once, by the C library's vector forms. They may be 4 ULP
// off, so they serve only as estimates for narrower dtypes.
#pragma once

#include <cstddef>
#include <string_view>

namespace opconform::oracles {

using VectorFunction = void (*)(const double* arguments, double* results, size_t count);

/// By the function's name in C; null if it has no vector form.
VectorFunction vector_function(std::string_view name);

}  // namespace opconform::oracles
