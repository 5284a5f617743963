// What the equation of an Einsum says of its operands.
#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

/// A letter, or one axis of the ellipsis.
struct Subscript {
  int64_t extent = 1;
  Shape strides;     ///< In each operand; 0 where it is absent or stretched.
  int operands = 0;  ///< How many it steps through.
};

struct Equation {
  /// Reads the call, and states the rules of Einsum on it.
  explicit Equation(const Call& call);

  std::vector<Subscript> kept;  ///< The axes of the output.
  std::vector<Subscript> summed;
  Standing standing = Standing::valid;
  bool is_implicit = false;
  bool has_uneven_ellipses = false;
  int elided_axes = 0;     ///< That the ellipsis stands for.
  int diagonals = 0;       ///< Repeats of a letter within a term.
  int stretched_axes = 0;  ///< Of extent 1, where another operand has another extent.
};

Shape extents_of(const std::vector<Subscript>& subscripts);
/// Steps through `subscripts` in one operand.
Walk walk_over(const std::vector<Subscript>& subscripts, size_t operand);

}  // namespace opconform::ops
