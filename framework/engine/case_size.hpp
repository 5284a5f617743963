#pragma once

#include "framework/spec/call.hpp"

namespace opconform::engine {

inline constexpr size_t most_in_batch = 64;
/// Keeps a batch, its copies and its results within the processor's cache. A call of more is large.
inline constexpr int64_t batch_elements = 32768;

/// Of the data inputs; of the outputs if there are none.
inline int64_t case_elements(const Case& call, const spec::Assessment& assessment) {
  int64_t elements = 0;
  for (const Shape* shape : data_shapes(call, assessment)) elements += element_count(*shape);
  return elements;
}

/// Of the inputs and the outputs together, which is what a call costs to make and to judge.
inline int64_t case_work(const Case& call, const spec::Assessment& assessment) {
  int64_t elements = 0;
  for (const auto& input : call.inputs) elements += input ? input->tensor.size() : 0;
  for (const TensorType& output : assessment.signature.outputs)
    elements += std::min(element_count(output.shape), max_elements);
  return elements;
}

}  // namespace opconform::engine
