#include "ops/creation/shaped.hpp"

namespace opconform::ops {

void add_empty(Catalog& catalog) {
  catalog.add({.name = "empty",
               .summary = "a tensor whose contents are left as they happen to be",
               .standard = "the Array API standard's empty",
               .verdict = "The shape and dtype are exact; any contents pass.",
               .dtypes = dtypes::movable(),
               .attributes = {shape_attribute(), {"dtype", "float32"}},
               .rules = {shape_rule()},
               .draw =
                   [](Draw& draw) {
                     draw.set("shape", draw.shape());
                     draw.output_dtype("dtype", DType::float32);
                   },
               .signature = [](const Call& call) { return Signature{{shaped_output(call)}}; }});
}

}  // namespace opconform::ops
