#pragma once

#include "view.hpp"

namespace opconform::device {

constexpr KernelName mover(std::string_view function) {
  return {"movement.cl", function, Arithmetic::int64};
}

/// Fills `to` with the elements that `view` walks.
void copy(Kernels& kernels, const oc_tensor& from, const View& view, const Argument& to);

}  // namespace opconform::device
