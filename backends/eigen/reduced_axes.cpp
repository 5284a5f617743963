#include "reduced_axes.hpp"

#include "cast.hpp"

namespace opconform::eigen {

std::vector<bool> reduced_axes(const abi::Call& call) {
  const auto rank = static_cast<size_t>(call.input(0).rank);
  const oc_tensor* axes = call.optional_input(1);
  const bool none_named = axes == nullptr || axes->elements == 0;
  std::vector<bool> reduced(rank, none_named && call.integer("noop_with_empty_axes", 0) == 0);
  if (none_named) return reduced;
  for (const int64_t axis : integers(*axes)) reduced[axis_index(axis, rank)] = true;
  return reduced;
}

}  // namespace opconform::eigen
