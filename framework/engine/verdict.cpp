#include "framework/engine/verdict.hpp"

#include <fmt/format.h>

#include "framework/core/errors.hpp"
#include "framework/core/text.hpp"

namespace opconform::engine {
namespace {

using oracles::Comparison;
using oracles::Output;

/// When the first output takes an alternative shape, others follow it: one of the same shape, as
/// indices have, and a list with an entry for each position along the axis that changed.
Shape following(const Shape& shape, const Shape& first, const Shape& taken) {
  if (shape == first) return taken;
  const auto [was, is] = std::ranges::mismatch(first, taken);
  return was != first.end() && is != taken.end() && shape == Shape{*was} ? Shape{*is} : shape;
}

std::optional<Failure> check_types(const spec::Signature& signature,
                                   const std::vector<Tensor>& outputs) {
  if (outputs.size() != signature.outputs.size()) {
    return Failure{Kind::wrong_shape, fmt::format("expected {} outputs, got {}",
                                                  signature.outputs.size(), outputs.size())};
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    const TensorType& wanted = signature.outputs[i];
    const TensorType& got = outputs[i].type();
    const bool shape_passes =
        i > 0 ? got.shape == following(wanted.shape, signature.outputs[0].shape, outputs[0].shape())
              : got.shape == wanted.shape ||
                    std::ranges::count(signature.alternatives, got.shape) > 0;
    if (shape_passes && got.dtype == wanted.dtype) continue;
    std::string expected = to_text(wanted);
    for (const Shape& other : signature.alternatives)
      expected += i == 0 ? " or " + to_text(other) : "";
    return Failure{got.dtype == wanted.dtype ? Kind::wrong_shape : Kind::wrong_dtype,
                   fmt::format("{}expected {}, got {}",
                               outputs.size() > 1 ? fmt::format("output {}: ", i) : "", expected,
                               to_text(got))};
  }
  return std::nullopt;
}

/// All outputs together.
Comparison compare(const spec::Call& call, const std::vector<Tensor>& got) {
  std::vector<Output> outputs;
  outputs.reserve(got.size());
  for (const Tensor& tensor : got) outputs.emplace_back(tensor, call.allowances());
  call.spec().reference(call, outputs);

  Comparison all;
  for (size_t i = 0; i < outputs.size(); ++i) {
    Comparison one = outputs[i].finish();
    if (const int64_t stated = one.accuracy.judged_elements + one.accuracy.unjudged_elements;
        stated != got[i].size()) {
      throw SpecError(fmt::format("its reference speaks of {} elements of output {}, which has {}",
                                  stated, i, got[i].size()));
    }
    if (i == 0) {
      all = std::move(one);
      continue;
    }
    all.wrong_count += one.wrong_count;
    all.beyond_policy = all.beyond_policy || one.beyond_policy;
    all.accuracy += one.accuracy;
    for (const oracles::WrongElement& element : one.wrong) all.wrong.push_back({-1, element.ulps});
    for (Mismatch& mismatch : one.shown)
      all.shown.emplace_back(std::move(mismatch)).output = static_cast<int>(i);
  }
  return all;
}

/// The limit in ULP that it would take to pass: 0 if none is needed, infinite unless the miss is
/// near, which is to say that half the digits are right.
double ulps_needed(const Comparison& comparison, DType dtype) {
  if (comparison.wrong.empty()) return 0;
  const double worst = std::ranges::max(comparison.wrong, {}, &oracles::WrongElement::ulps).ulps;
  const bool near =
      !comparison.beyond_policy && worst <= std::ldexp(1, info(dtype).format.precision / 2);
  return near ? std::ceil(worst) : infinity;
}

/// The fewest allowances under which wrong values would pass; empty if none would do. As things
/// stand they need `ulps_now`.
std::string excuse(const spec::Call& call, const std::vector<Tensor>& got, double ulps_now) {
  const auto is_exact = [](const Tensor& tensor) { return is_integral(tensor.dtype()); };
  if (std::ranges::all_of(got, is_exact) &&
      std::ranges::all_of(call.as_case().inputs,
                          [&](const auto& input) { return !input || is_exact(input->tensor); }))
    return "";
  const auto needed = [&](const Allowances& allowances) {
    return ulps_needed(compare(spec::Call(call.spec(), call.as_case(), allowances), got),
                       got[0].dtype());
  };
  Allowances trial = call.allowances();
  for (const AllowanceFlag& entry : allowance_flags) trial.*entry.flag = true;
  const double ulps = needed(trial);
  if (ulps == infinity) return "";

  // Each trial runs the whole reference, so stop as soon as the flags that are left do nothing.
  std::vector<std::string> names;
  Allowances kept = call.allowances();
  for (const AllowanceFlag& entry : allowance_flags) {
    if (ulps_now == ulps) break;
    if (kept.*entry.flag) continue;
    trial.*entry.flag = false;
    if (needed(trial) == ulps) continue;
    trial.*entry.flag = kept.*entry.flag = true;
    names.emplace_back(entry.name);
    ulps_now = needed(kept);
  }
  if (ulps > 0) names.push_back(fmt::format("ulps:{}={}", call.spec().name, ulps));
  return fmt::to_string(fmt::join(names, ","));
}

Verdict judge_values(const spec::Call& call, const std::vector<Tensor>& got) {
  if (!call.spec().reference) return {};
  Comparison comparison = compare(call, got);
  const double ulps = ulps_needed(comparison, got[0].dtype());
  Verdict verdict{.wrong = std::move(comparison.wrong), .accuracy = comparison.accuracy};
  if (comparison.wrong_count == 0) return verdict;
  Failure& failure = verdict.failure.emplace();
  failure.allowance = excuse(call, got, ulps);
  failure.kind = failure.allowance.empty() ? Kind::wrong_value : Kind::inaccurate;
  failure.mismatches = std::move(comparison.shown);
  failure.wrong_elements = comparison.wrong_count;
  for (const Tensor& output : got) failure.output_elements += output.size();
  return verdict;
}

}  // namespace

Verdict judge(const spec::Call& call, const spec::Assessment& assessment, const Reply& reply) {
  const spec::Rule* broken = assessment.broken;
  if (reply.status == Reply::Status::unsupported) {
    return {.unsupported = reply.message.empty() ? "no reason given" : reply.message};
  }
  if (reply.status == Reply::Status::refused) {
    if (broken != nullptr || assessment.signature.standing != spec::Standing::valid)
      return {.refused = true};
    return {Failure{Kind::rejects_valid, reply.message}};
  }
  const bool answered =
      reply.status == Reply::Status::ok || reply.failure.kind == Kind::wrong_shape;
  if (broken != nullptr && answered) {
    return {Failure{Kind::accepts_invalid,
                    fmt::format("the call breaks rule {}: {}", broken->id, broken->text)}};
  }
  if (reply.status == Reply::Status::failed)
    return {
        .failure = reply.failure, .ended_worker = reply.ended_worker, .cut_short = reply.cut_short};

  Verdict verdict{check_types(assessment.signature, reply.outputs)};
  if (!verdict.failure) verdict = judge_values(call, reply.outputs);
  if (verdict.failure && !reply.message.empty()) {
    std::string& message = verdict.failure->message;
    message += (message.empty() ? "" : "; ") + reply.message;
  }
  return verdict;
}

std::vector<Tensor> ideal_outputs(const spec::Call& call, const spec::Signature& signature) {
  if (call.spec().simulate) return call.spec().simulate(call);
  std::vector<Tensor> tensors;
  std::vector<Output> outputs;
  tensors.reserve(signature.outputs.size());
  for (const TensorType& type : signature.outputs) {
    Tensor& tensor = tensors.emplace_back(type.dtype, type.shape);
    const Tensor one = Tensor::scalar(type.dtype, 1);
    for (int64_t i = 0; i < tensor.size(); ++i) tensor.copy(i, one, 0);
    outputs.push_back(Output::recording(tensor, call.allowances()));
  }
  if (call.spec().reference) call.spec().reference(call, outputs);
  return tensors;
}

}  // namespace opconform::engine
