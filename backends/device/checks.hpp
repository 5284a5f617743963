// Reading a call's parameters, and refusing those that are invalid.
#pragma once

#include <fmt/core.h>

#include <opconform/backend.hpp>
#include <vector>

#include "kernels.hpp"

namespace opconform::device {

template <class... Values>
void require(bool condition, fmt::format_string<Values...> complaint, Values&&... values) {
  if (!condition) throw abi::Refused(fmt::format(complaint, std::forward<Values>(values)...));
}

void require_supported_rank(size_t rank);
void require_dtype(oc_dtype dtype, uint64_t allowed, const char* role);
void require_same_dtype(const oc_tensor& a, const oc_tensor& b);

/// Whether `value` is one of an integer dtype's, or rounds to a finite one of a float's.
bool holds(oc_dtype dtype, long double value);

/// The one element of a tensor of numbers or bools. A long double holds each of them exactly.
long double scalar(const oc_tensor& tensor, const char* role);

/// A rank-1 tensor of integers.
std::vector<int64_t> integer_list(const oc_tensor& tensor, uint64_t dtypes, const char* role);

/// Counts a negative axis from the end.
size_t checked_axis(int64_t axis, int rank);

/// Distinct axes, counted from the start.
std::vector<size_t> checked_axes(const oc_tensor& axes, uint64_t dtypes, int rank);

/// The dtype that an attribute asks for, which the device must be able to write.
oc_dtype result_dtype(const Kernels& kernels, const abi::Call& call, const char* attribute,
                      oc_dtype otherwise, uint64_t allowed);

abi::Extents shape_attribute(const abi::Call& call);

}  // namespace opconform::device
