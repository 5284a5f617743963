// How far a failure reaches along the numbers, from one value that fails.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "framework/core/dtype.hpp"

namespace opconform::engine {

/// Whether the case fails with this value; nothing if that cannot be tried.
using ValueProbe = std::function<std::optional<bool>(Number)>;

struct FailingValues {
  std::string text;  ///< Of a condition; "normal" if they keep to no range.
  bool sharp = false;
};

/// `failing` is finite and not zero.
FailingValues trace_magnitudes(DType dtype, Number failing, const ValueProbe& fails,
                               bool near_miss);

}  // namespace opconform::engine
