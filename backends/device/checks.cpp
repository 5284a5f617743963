#include "checks.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "dtypes.hpp"
#include "view.hpp"

namespace opconform::device {
namespace {

double decode_float16(uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double magnitude = std::ldexp(exponent == 0 ? 2 * fraction : fraction + 1024, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return (bits >> 15) != 0 ? -magnitude : magnitude;
}

long double element(const oc_tensor& tensor, int64_t offset) {
  const auto at = [&]<class T>(T) { return static_cast<const T*>(tensor.data)[offset]; };
  // clang-format off
  switch (tensor.dtype) {
    case OC_FLOAT16: return decode_float16(at(uint16_t{}));
    case OC_BFLOAT16: return std::bit_cast<float>(uint32_t{at(uint16_t{})} << 16);
    case OC_FLOAT32: return at(float{});
    case OC_FLOAT64: return at(double{});
    case OC_INT8: return at(int8_t{});
    case OC_INT16: return at(int16_t{});
    case OC_INT32: return at(int32_t{});
    case OC_INT64: return at(int64_t{});
    case OC_UINT16: return at(uint16_t{});
    case OC_UINT32: return at(uint32_t{});
    case OC_UINT64: return at(uint64_t{});
    default: return at(uint8_t{});
  }
  // clang-format on
}

}  // namespace

void require_supported_rank(size_t rank) {
  if (rank > most_axes) throw abi::Unsupported(fmt::format("more than {} axes", +most_axes));
}

void require_dtype(oc_dtype dtype, uint64_t allowed, const char* role) {
  require(dtype != OC_NO_DTYPE && contains(allowed, dtype), "{} cannot have dtype '{}'", role,
          oc_describe_dtype(dtype).name);
}

void require_same_dtype(const oc_tensor& a, const oc_tensor& b) {
  require(a.dtype == b.dtype, "dtypes {} and {} differ", oc_describe_dtype(a.dtype).name,
          oc_describe_dtype(b.dtype).name);
}

bool holds(oc_dtype dtype, long double value) {
  // The ties between a float's largest value and the next power of two round to infinity.
  if (dtype == OC_FLOAT16) return std::abs(value) < 0x1.ffep15L;
  if (dtype == OC_BFLOAT16) return std::abs(value) < 0x1.ffp127L;
  if (dtype == OC_FLOAT32) return std::isfinite(static_cast<float>(value));
  if (dtype == OC_FLOAT64) return std::isfinite(static_cast<double>(value));
  const long double values = std::ldexp(1.0L, 8 * width_of(dtype));
  const long double least = contains(signed_integers, dtype) ? -values / 2 : 0;
  return value == std::trunc(value) && value >= least && value < least + values;
}

long double scalar(const oc_tensor& tensor, const char* role) {
  require_dtype(tensor.dtype, numbers_and_bool, role);
  require(tensor.elements == 1, "{} must be a scalar", role);
  return element(tensor, 0);
}

std::vector<int64_t> integer_list(const oc_tensor& tensor, uint64_t dtypes, const char* role) {
  require_dtype(tensor.dtype, dtypes, role);
  require(tensor.rank == 1, "{} must have rank 1", role);
  std::vector<int64_t> values;
  values.reserve(static_cast<size_t>(tensor.elements));
  for (int64_t i = 0; i < tensor.elements; ++i) {
    values.push_back(static_cast<int64_t>(element(tensor, i * tensor.strides[0])));
  }
  return values;
}

size_t checked_axis(int64_t axis, int rank) {
  require(-rank <= axis && axis < rank, "rank {} has no axis {}", rank, axis);
  return static_cast<size_t>(axis < 0 ? axis + rank : axis);
}

std::vector<size_t> checked_axes(const oc_tensor& axes, uint64_t dtypes, int rank) {
  std::vector<size_t> result;
  for (const int64_t named : integer_list(axes, dtypes, "axes")) {
    const size_t axis = checked_axis(named, rank);
    require(std::ranges::count(result, axis) == 0, "axis {} is named twice", axis);
    result.push_back(axis);
  }
  return result;
}

oc_dtype result_dtype(const Kernels& kernels, const abi::Call& call, const char* attribute,
                      oc_dtype otherwise, uint64_t allowed) {
  const oc_dtype dtype = call.dtype(attribute, otherwise);
  require_dtype(dtype, allowed, "the result");
  if (!contains(kernels.arithmetic_dtypes(), dtype)) {
    throw abi::Unsupported(fmt::format("the device has no {}", oc_describe_dtype(dtype).name));
  }
  return dtype;
}

abi::Extents shape_attribute(const abi::Call& call) {
  require(call.attribute("shape") != nullptr, "shape is missing");
  const abi::Extents shape = call.integers("shape");
  for (const int64_t extent : shape) require(extent >= 0, "extent {} is negative", extent);
  return shape;
}

}  // namespace opconform::device
