#pragma once

#include "dense.hpp"

namespace opconform::eigen {

/// Eigen's cast() from one tensor into another of as many elements.
void convert(const Dense& from, const Dense& to);

/// The elements of a parameter, such as pads or axes.
std::vector<int64_t> integers(const oc_tensor& parameter);

}  // namespace opconform::eigen
