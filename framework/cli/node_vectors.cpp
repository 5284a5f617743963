#include "framework/cli/node_vectors.hpp"

#include <fmt/format.h>

#include "framework/core/errors.hpp"
#include "framework/core/memory.hpp"
#include "framework/core/text.hpp"
#include "framework/engine/verdict.hpp"
#include "framework/onnx/node_test_reader.hpp"
#include "framework/spec/normalize.hpp"

namespace opconform::cli {
namespace {

DType dtype_numbered(int64_t number) {
  if (!is_dtype(number))
    throw InputError(fmt::format("ONNX's data type {} is not supported", number));
  return static_cast<DType>(number);
}

std::optional<Tensor> to_tensor(const std::optional<onnx::StoredTensor>& stored) {
  if (!stored) return std::nullopt;
  const TensorType type{dtype_numbered(stored->dtype), stored->shape};
  if (!within_limits(type.dtype, type.shape))
    throw InputError(fmt::format("the tensor {} is past the limits of size", to_text(type)));
  return Tensor(type.dtype, type.shape, stored->bytes);
}

NamedValues to_attributes(const spec::OpSpec& spec, const onnx::StoredCall& stored) {
  NamedValues attributes;
  for (const auto& [attribute, value] : stored.attributes) {
    const auto declared = std::ranges::find(spec.attributes, attribute, &spec::AttributeSpec::name);
    const int64_t* number = std::get_if<int64_t>(&value);
    if (declared == spec.attributes.end() || !declared->holds_dtype() || number == nullptr) {
      attributes.push_back({attribute, value});
    } else if (*number != OC_NO_DTYPE) {
      attributes.push_back({attribute, std::string(name(dtype_numbered(*number)))});
    }
  }
  return attributes;
}

Case to_case(const spec::Catalog& catalog, const onnx::StoredCall& stored) {
  const spec::OpSpec* spec = catalog.find(stored.op);
  if (spec == nullptr || spec->onnx_name != stored.op)
    throw InputError(fmt::format("the catalog has no spec of ONNX's {}", stored.op));
  Case call{.op = spec->name,
            .attributes = to_attributes(*spec, stored),
            .variant = {{"opset", int64_t{stored.opset}},
                        {"dimensions", stored.static_dimensions ? "static" : "dynamic"},
                        {"parameters", stored.has_initializers ? "initializer" : "input"}},
            .outputs = static_cast<int>(stored.outputs.size())};
  for (const auto& input : stored.inputs) {
    std::optional<Input>& slot = call.inputs.emplace_back();
    if (auto tensor = to_tensor(input)) slot = Input{std::move(*tensor)};
  }
  spec::normalize(catalog, call);
  return call;
}

/// Makes ideal each element that is within the tolerance. The oracle still judges the others, so
/// what it leaves open stays open.
void snap_to_ideal(Tensor& stored, const Tensor& ideal, const reports::Tolerance& tolerance) {
  if (stored.type() != ideal.type() || is_integral(stored.dtype())) return;
  for (int64_t lane = 0; lane < stored.lanes(); ++lane) {
    const double value = stored.real(lane);
    const double limit = tolerance.absolute + tolerance.relative * std::abs(value);
    if (std::isfinite(value) && std::abs(value - ideal.real(lane)) <= limit)
      stored.set_real(lane, ideal.real(lane));
  }
}

std::string describe(const Failure& failure) {
  if (failure.mismatches.empty()) return failure.message;
  const Mismatch& first = failure.mismatches[0];
  return fmt::format("at {} of output {} the oracle has {}, and the file {} ({} of {} differ)",
                     to_text(first.index), first.output, first.expected, first.got,
                     failure.wrong_elements, failure.output_elements);
}

}  // namespace

std::vector<NodeVector> read_node_vectors(const spec::Catalog& catalog,
                                          const std::filesystem::path& node_test) {
  std::vector<NodeVector> vectors;
  try {
    for (const onnx::DataSet& set : onnx::read_node_test(node_test)) {
      NodeVector vector{.folder = set.folder,
                        .call = to_case(catalog, set.call),
                        .tolerance = reports::read_tolerance(node_test)};
      std::ranges::transform(set.call.outputs, std::back_inserter(vector.stored), to_tensor);
      vectors.push_back(std::move(vector));
    }
  } catch (const onnx::Unreadable& error) {
    throw InputError(error.what());
  }
  return vectors;
}

Agreement judge_stored_outputs(const spec::Catalog& catalog, const NodeVector& vector) {
  if (std::ranges::none_of(vector.stored, &std::optional<Tensor>::has_value)) return {};
  const spec::OpSpec& spec = catalog.named(vector.call.op);
  const spec::Call call(spec, vector.call);
  const spec::Assessment assessment = assess(spec, vector.call);
  if (const spec::Rule* rule = assessment.broken)
    return {.objection = fmt::format("the call breaks rule {}: {}", rule->id, rule->text)};

  const std::vector<Tensor> ideal = engine::ideal_outputs(call, assessment.signature);
  engine::Reply reply;
  for (size_t i = 0; i < ideal.size(); ++i)
    reply.outputs.push_back(vector.stored[i].value_or(ideal[i]));
  if (engine::judge(call, assessment, reply).passed()) return {};

  for (size_t i = 0; i < ideal.size(); ++i)
    snap_to_ideal(reply.outputs[i], ideal[i], vector.tolerance);
  const engine::Verdict verdict = engine::judge(call, assessment, reply);
  if (verdict.failure) return {.objection = describe(*verdict.failure)};
  return {.needs_tolerance = true};
}

}  // namespace opconform::cli
