#include "tests/support/specs.hpp"

#include "framework/spec/normalize.hpp"
#include "ops/builtin.hpp"

namespace opconform::testing {

const spec::Catalog& catalog() {
  static const spec::Catalog builtin = ops::builtin_catalog();
  return builtin;
}

Tensor tensor(DType dtype, Shape shape, const std::vector<Number>& values) {
  Tensor result(dtype, std::move(shape));
  for (int64_t lane = 0; lane < result.lanes(); ++lane)
    result.set(lane, values.at(static_cast<size_t>(lane)));
  return result;
}

Tensor row(DType dtype, const std::vector<Number>& values) {
  return tensor(dtype, {std::ssize(values)}, values);
}

Case call_of(const std::string& op, const std::vector<Tensor>& inputs, NamedValues attributes) {
  Case call{.op = op, .attributes = std::move(attributes)};
  for (const Tensor& input : inputs) call.inputs.emplace_back(Input{input});
  spec::normalize(catalog(), call);
  return call;
}

spec::Assessment assessment_of(const Case& call) { return assess(catalog().named(call.op), call); }

Tensor ideal_of(const Case& call) {
  return engine::ideal_outputs({catalog().named(call.op), call}, assessment_of(call).signature)
      .at(0);
}

engine::Verdict verdict_on(const Case& call, const Tensor& got, const Allowances& allowances) {
  return engine::judge({catalog().named(call.op), call, allowances}, assessment_of(call),
                       {.outputs = {got}});
}

std::string outcome_of(const Case& call, const Tensor& got, const Allowances& allowances) {
  const engine::Verdict verdict = verdict_on(call, got, allowances);
  if (!verdict.failure) return "passed";
  const std::string& allowance = verdict.failure->allowance;
  return std::string(name(verdict.failure->kind)) + (allowance.empty() ? "" : " " + allowance);
}

}  // namespace opconform::testing
