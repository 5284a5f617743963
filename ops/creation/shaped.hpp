// Ops that make a tensor from the attributes `shape` and `dtype`.
#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

inline AttributeSpec shape_attribute() { return {"shape", Shape(), {}, required}; }

inline spec::Rule shape_rule() {
  return {"C1", "no extent is negative", [](Draw& draw) {
            Shape shape = std::get<Shape>(*find_value(draw.call().attributes, "shape"));
            // Not -1, which several libraries read as "unknown".
            shape.push_back(-2);
            draw.set("shape", shape);
            return true;
          }};
}

/// Requires `shape_rule`.
inline TensorType shaped_output(const Call& call) {
  const Shape& shape = call.integers("shape");
  call.require(std::ranges::all_of(shape, [](int64_t extent) { return extent >= 0; }), "C1");
  return {call.dtype("dtype"), shape};
}

}  // namespace opconform::ops
