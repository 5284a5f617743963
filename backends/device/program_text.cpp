#include "program_text.hpp"

#include <fmt/core.h>

#include <array>

#include "dtypes.hpp"

namespace opconform::device {
namespace {

std::string dtype_constants() {
  std::string text;
  for (int dtype = 0; dtype < OC_DTYPE_LIMIT; ++dtype) {
    const oc_dtype_info info = oc_describe_dtype(dtype);
    if (info.size != 0) text += fmt::format("#define dtype_{} {}\n", info.name, dtype);
  }
  return text;
}

/// The line directive makes the compiler's messages name the file.
std::string included(std::string_view name) {
  return fmt::format("#line 1 \"{}\"\n{}\n", name, embedded_file(name));
}

}  // namespace

Arithmetic arithmetic_of(oc_dtype dtype) {
  if (dtype == OC_FLOAT64) return Arithmetic::float64;
  if (contains(floats, dtype)) return Arithmetic::float32;
  return contains(signed_integers, dtype) ? Arithmetic::int64 : Arithmetic::uint64;
}

std::string program_text(const Dialect& dialect, std::string_view file, Arithmetic arithmetic) {
  constexpr std::array macros{"IN_FLOAT32", "IN_FLOAT64", "IN_INT64", "IN_UINT64"};
  std::string text = fmt::format("#define {} 1\n", macros.at(static_cast<size_t>(arithmetic)));
  text += dtype_constants() + included(dialect.file) + included("layout.h") +
          included("functions.h") + included("storage.cl");
  if (file == "random.cl") text += included("philox.cl");
  if (file == "reductions.cl" || file == "normalization.cl") text += included("rows.cl");
  return text + included(file);
}

}  // namespace opconform::device
