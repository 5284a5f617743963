// Textbook kernels that are right, in one of several styles, until `bug=NAME+NAME` plants faults.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <opconform/backend.hpp>
#include <set>
#include <vector>

namespace opconform::planted {

using abi::Call;
using Dims = std::vector<int64_t>;
__extension__ using Half = _Float16;

struct Settings {
  std::set<std::string, std::less<>> bugs;
  std::string order = "forward";  ///< Of sums: forward, reverse or pairwise.
  bool fused = false;
  bool wide = false;  ///< Intermediates in long double.
};
inline Settings settings;

inline bool bug(std::string_view name) { return settings.bugs.contains(name); }

inline constexpr uint64_t floats = abi::dtype_set(OC_FLOAT16, OC_FLOAT32, OC_FLOAT64);
inline constexpr uint64_t numbers = floats | abi::dtype_set(OC_INT32, OC_INT64);
inline constexpr uint32_t all_abilities = OC_STRIDED | OC_IN_PLACE | OC_VALIDATES;

void add_elementwise(const oc_setup& setup);
void add_reductions(const oc_setup& setup);
void add_matmul(const oc_setup& setup);
void add_movement(const oc_setup& setup);
void add_creation(const oc_setup& setup);

/// Calls `work.template operator()<T>()` for the dtype's element type.
template <class Work>
void with_float(oc_dtype dtype, Work work) {
  if (dtype == OC_FLOAT16) return work.template operator()<Half>();
  if (dtype == OC_FLOAT32) return work.template operator()<float>();
  if (dtype == OC_FLOAT64) return work.template operator()<double>();
  throw abi::Unsupported("no kernel for this dtype");
}

template <class Work>
void with_number(oc_dtype dtype, Work work) {
  if (dtype == OC_INT32) return work.template operator()<int32_t>();
  if (dtype == OC_INT64) return work.template operator()<int64_t>();
  with_float(dtype, work);
}

/// What T is computed in: float for Half, and unsigned for integers, whose overflow must wrap.
template <class T>
using Working = std::conditional_t<std::is_same_v<T, Half>, float,
                                   std::conditional_t<std::is_integral_v<T>, uint64_t, T>>;

template <class T, class Work>
void with_accumulator(Work work) {
  if constexpr (!std::is_integral_v<T>) {
    if (settings.wide) return work.template operator()<long double>();
  }
  work.template operator()<Working<T>>();
}

inline Dims dims(abi::Extents extents) { return {extents.begin(), extents.end()}; }

inline int64_t product(abi::Extents extents) {
  int64_t count = 1;
  for (const int64_t extent : extents) count *= extent;
  return count;
}

inline void require(bool holds, const char* complaint) {
  if (!holds) throw abi::Refused(complaint);
}

inline size_t checked_axis(int64_t axis, int64_t rank) {
  require(axis >= -rank && axis < rank, "the axis is out of range");
  return static_cast<size_t>(axis < 0 ? axis + rank : axis);
}

/// The memory offset of each element, in row-major order.
Dims offsets(abi::Extents shape, abi::Extents strides);
Dims packed_strides(abi::Extents shape);
Dims broadcast_shape(abi::Extents a, abi::Extents b);
/// The strides that read a tensor as if it had the shape `target`.
Dims stretched_strides(abi::Extents shape, abi::Extents strides, const Dims& target);

template <class T>
std::vector<T> gather(const oc_tensor& tensor, abi::Extents shape, abi::Extents strides) {
  std::vector<T> values;
  for (const int64_t offset : offsets(shape, strides))
    values.push_back(static_cast<const T*>(tensor.data)[offset]);
  return values;
}

template <class T>
std::vector<T> gather(const oc_tensor& tensor) {
  return gather<T>(tensor, abi::shape(tensor), abi::strides(tensor));
}

template <class A>
A sum_in_order(std::span<const A> terms) {
  if (settings.order == "pairwise" && terms.size() > 2) {
    return sum_in_order(terms.first(terms.size() / 2)) +
           sum_in_order(terms.subspan(terms.size() / 2));
  }
  A total = 0;
  const bool reverse = settings.order == "reverse";
  for (size_t i = 0; i < terms.size(); ++i) total += terms[reverse ? terms.size() - 1 - i : i];
  return total;
}

void segfault();

}  // namespace opconform::planted
