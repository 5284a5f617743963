#include "framework/gtest/properties.hpp"

#include <fmt/format.h>

#include "framework/cli/options.hpp"
#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"
#include "framework/engine/verdict.hpp"
#include "framework/spec/features.hpp"

namespace opconform::gtest {

rc::Gen<Case> cases(std::string_view op, std::string_view dtype,
                    const std::vector<std::string>& where, const spec::Catalog& catalog) {
  const spec::OpSpec& spec = catalog.named(op);
  const generators::Domain domain{
      .dtype = dtype_named(dtype),
      .where = cli::SelectionOptions{.where = where}.read(catalog).where};
  if (std::ranges::count(spec.dtypes, domain.dtype) == 0)
    throw InputError(fmt::format("{} does not take {}", spec.name, name(domain.dtype)));
  const std::vector<std::string> features = feature_names(spec);
  for (const Condition& condition : domain.where) {
    const std::string feature = spec::base_feature(condition);
    if (std::ranges::count(features, feature) == 0) reject_name("feature", feature, features);
    check_words(spec, condition);
  }
  return spec::cases_of(spec, domain);
}

std::vector<Tensor> blank_outputs(const Case& call, const spec::Catalog& catalog) {
  const spec::Assessment assessment = assess(catalog.named(call.op), call);
  std::vector<Tensor> outputs;
  outputs.reserve(assessment.signature.outputs.size());
  for (const TensorType& type : assessment.signature.outputs)
    outputs.emplace_back(type.dtype, type.shape);
  return outputs;
}

std::string objection(const Case& call, const std::vector<Tensor>& outputs,
                      const spec::Catalog& catalog) {
  const spec::OpSpec& spec = catalog.named(call.op);
  const engine::Verdict verdict =
      engine::judge(spec::Call(spec, call), assess(spec, call), {.outputs = outputs});
  if (!verdict.failure) return "";
  std::string text(name(verdict.failure->kind));
  if (!verdict.failure->message.empty()) text += ": " + verdict.failure->message;
  for (const Mismatch& each : verdict.failure->mismatches) {
    text += fmt::format("; output {} at {} is {}, not {} (allowed: {})", each.output,
                        to_text(each.index), each.got, each.expected, each.allowed);
  }
  return text;
}

}  // namespace opconform::gtest
