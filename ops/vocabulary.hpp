// The names that specs are written in.
#pragma once

#include "framework/spec/call.hpp"
#include "framework/spec/catalog.hpp"
#include "oracles/indexing.hpp"

namespace opconform::ops {

using generators::DataHints;
using generators::Draw;
using oracles::Acceptable;
using oracles::Output;
using spec::AttributeSpec;
using spec::Call;
using spec::Catalog;
using spec::InputSpec;
using spec::Marks;
using spec::OpSpec;
using spec::Signature;
using spec::Standing;

using Outputs = std::span<Output>;
using enum AttributeSpec::Presence;

/// The start of a spec for an op that ONNX defines.
inline OpSpec onnx_op(std::string name, const std::string& onnx_name, std::string summary,
                      DTypes dtypes) {
  return {.name = std::move(name),
          .onnx_name = onnx_name,
          .summary = std::move(summary),
          .standard = "ONNX " + onnx_name,
          .dtypes = std::move(dtypes)};
}

/// The start of a spec for an op that ONNX lacks. `standard` names the text that defines it.
inline OpSpec other_op(std::string name, std::string standard, std::string summary, DTypes dtypes) {
  return {.name = std::move(name),
          .summary = std::move(summary),
          .standard = std::move(standard),
          .dtypes = std::move(dtypes)};
}

/// The signature of an op whose one output has the dtype and shape of its first input.
inline Signature like_input(const Call& call) { return {{call.input(0).type()}}; }

/// For breaking a rule: an axis that a tensor of this rank lacks, at either end.
inline int64_t missing_axis(Draw& draw, int rank) {
  // Some libraries give a scalar one axis.
  const int64_t count = std::max(rank, 1);
  return draw.chance("below_range", 0.5) ? -count - 1 : count;
}

}  // namespace opconform::ops
