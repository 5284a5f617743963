// The weights with which the modes linear and cubic mix the elements along one axis.
#pragma once

#include "ops/resize/grid.hpp"

namespace opconform::ops {

struct Weight {
  int64_t source;
  double ideal;
  double doubt;  ///< How far a kernel's may be off.
};

/// For each position of the output, the elements that a kernel may multiply, even if by zero.
class Filter {
 public:
  /// A kernel is held to `coordinate_roundoff` where it finds coordinates, then to `roundoff`.
  Filter(const Call& call, Transform transform, const ResizedAxis& axis, double coordinate_roundoff,
         double roundoff);

  std::span<const Weight> at(size_t position) const {
    return std::span(weights_).subspan(starts_[position],
                                       starts_[position + 1] - starts_[position]);
  }

  size_t widest = 0;  ///< The most weights of one position.
  double gain = 0;    ///< The largest sum of their magnitudes.

 private:
  std::vector<Weight> weights_;
  std::vector<size_t> starts_{0};
};

}  // namespace opconform::ops
