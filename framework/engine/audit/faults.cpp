#include "framework/engine/audit/faults.hpp"

#include <utility>

#include "framework/engine/verdict.hpp"

namespace opconform::engine {
namespace {

using Maybe = std::optional<Results>;

/// Past the widest limit for an elementary function, and not by much.
constexpr double excess_ulps = 8;

Fault on_outputs(std::string name, void (*spoil)(Tensor&)) {
  return {std::move(name), [spoil](const spec::Call&, Results results) -> Maybe {
            for (Tensor& tensor : results) spoil(tensor);
            return results;
          }};
}

Fault on_float_values(std::string name, double (*change)(double, const FloatFormat&)) {
  return {std::move(name), [change](const spec::Call&, Results results) -> Maybe {
            for (Tensor& tensor : results) {
              for (int64_t lane = 0; lane < tensor.lanes() && !is_integral(tensor.dtype());
                   ++lane) {
                const double value = tensor.real(lane);
                const double changed = change(value, info(tensor.dtype()).format);
                if (std::bit_cast<uint64_t>(changed) != std::bit_cast<uint64_t>(value))
                  tensor.set_real(lane, changed);
              }
            }
            return results;
          }};
}

Maybe reference_for(const spec::OpSpec& spec, const Case& call) {
  const spec::Assessment assessment = assess(spec, call);
  // An edit can make a range all but endless.
  constexpr int64_t most_elements = 1 << 24;
  if (assessment.needs_validation() ||
      element_count(assessment.signature.outputs[0].shape) > most_elements)
    return std::nullopt;
  return ideal_outputs(spec::Call(spec, call), assessment.signature);
}

/// The right answer to another question.
Fault on_call(std::string name, std::function<void(Case&)> edit) {
  return {std::move(name), [edit = std::move(edit)](const spec::Call& call, const Results&) {
            Case edited = call.as_case();
            edit(edited);
            return edited == call.as_case() ? std::nullopt : reference_for(call.spec(), edited);
          }};
}

/// A kernel that overlooks a part of the call has no result at all if the rest is invalid.
Fault ignoring(const std::string& part, std::function<void(Case&)> omit) {
  return {"ignored_" + part,
          [omit = std::move(omit)](const spec::Call& call, const Results&) -> Maybe {
            Case edited = call.as_case();
            omit(edited);
            if (edited == call.as_case()) return std::nullopt;
            if (assess(call.spec(), edited).broken != nullptr) return Results();
            return reference_for(call.spec(), edited);
          }};
}

void clear(Tensor& tensor) { std::ranges::fill(tensor.bytes(), std::byte{0}); }

/// What a loop over whole vectors of 8 would leave.
void drop_tail(Tensor& tensor) {
  const int64_t body = tensor.size() / 8 * 8;
  if (body > 0)
    std::ranges::fill(tensor.bytes().subspan(static_cast<size_t>(body * info(tensor.dtype()).size)),
                      std::byte{0});
}

void shift_by_one(Tensor& tensor) {
  if (tensor.size() > 1) tensor.copy(0, tensor, 1, tensor.size() - 1);
}

void read_as_contiguous(Case& call) {
  for (Input* input : call.data_inputs()) {
    if (input->layout.strides.empty()) continue;
    const Tensor logical = input->tensor;
    clear(input->tensor);
    Walk memory(logical.shape(), std::exchange(input->layout.strides, {}));
    for (int64_t i = 0; i < logical.size(); ++i, memory.advance()) {
      if (memory.offset() < logical.size()) input->tensor.copy(memory.offset(), logical, i);
    }
  }
}

/// The next precision down, with the same range.
FloatFormat coarser(const FloatFormat& format) {
  const int precision = format.precision == 53 ? 23 : std::min(format.precision, 11);
  return {precision, std::ldexp(1.0, 1 - precision), format.min_normal, format.max};
}

void coarsen_inputs(Case& call) {
  for (Input* input : call.data_inputs()) {
    Tensor& tensor = input->tensor;
    const FloatFormat format = coarser(info(tensor.dtype()).format);
    for (int64_t i = 0; i < tensor.size() && is_float(tensor.dtype()); ++i) {
      if (std::isfinite(tensor.real(i))) tensor.set_real(i, format.nearest(tensor.number(i)));
    }
  }
}

/// An op that sums is additive in its first input: its result is the sum of its results for
/// disjoint parts of that input. Adding those up coarsely is accumulation in low precision.
Maybe accumulate_coarsely(const spec::Call& call, const Results& ideal) {
  constexpr int64_t parts = 13;
  const Tensor* first = call.optional_input(0);
  const DType dtype = ideal[0].dtype();
  if (first == nullptr || !is_float(dtype) || first->size() <= ideal[0].size() ||
      first->size() > 4096)
    return std::nullopt;
  for (int64_t lane = 0; lane < first->lanes(); ++lane) {
    if (!std::isfinite(first->real(lane))) return std::nullopt;
  }
  const FloatFormat format = coarser(info(dtype).format);
  std::vector<Number> exact(static_cast<size_t>(ideal[0].size()));
  std::vector<Number> magnitude = exact;
  Results coarse = ideal;
  clear(coarse[0]);
  for (int64_t part = 0; part < parts; ++part) {
    Case masked = call.as_case();
    Tensor& input = masked.inputs[0]->tensor;
    for (int64_t i = 0; i < input.size(); ++i) {
      if (i % parts != part) input.set(i, 0);
    }
    const Maybe partial = reference_for(call.spec(), masked);
    if (!partial || (*partial)[0].type() != ideal[0].type()) return std::nullopt;
    for (int64_t i = 0; i < coarse[0].size(); ++i) {
      const Number term = (*partial)[0].number(i);
      exact[static_cast<size_t>(i)] += term;
      magnitude[static_cast<size_t>(i)] += std::abs(term);
      coarse[0].set_real(i, format.nearest(coarse[0].number(i) + term));
    }
  }
  for (int64_t i = 0; i < coarse[0].size(); ++i) {
    const auto place = static_cast<size_t>(i);
    const bool additive = std::abs(exact[place] - ideal[0].number(i)) <=
                          magnitude[place] * info(dtype).format.epsilon;
    if (!additive) return std::nullopt;
    // The sign of a zero is not what this fault is about.
    if (coarse[0].number(i) == ideal[0].number(i)) coarse[0].copy(i, ideal[0], i);
  }
  return coarse;
}

void add_arithmetic_faults(std::vector<Fault>& faults) {
  faults.push_back(on_outputs("shifted_by_one", shift_by_one));
  faults.push_back(on_float_values("too_many_ulps", [](double x, const FloatFormat& format) {
    return std::isfinite(x) && x != 0 ? x - std::copysign(excess_ulps * format.ulp(x), x) : x;
  }));
  faults.push_back(on_float_values("lost_special_values", [](double x, const FloatFormat& format) {
    return std::isnan(x) ? 0 : std::clamp(x, -format.max, format.max);
  }));
  faults.push_back(on_float_values("flushed_subnormals", [](double x, const FloatFormat& format) {
    return format.is_subnormal(x) ? 0 : x;
  }));
  faults.push_back(on_call("low_precision_inputs", coarsen_inputs));
  faults.push_back({"low_precision_accumulation", accumulate_coarsely});
}

void add_call_faults(std::vector<Fault>& faults, const spec::OpSpec& spec) {
  for (const spec::AttributeSpec& attribute : spec.attributes) {
    faults.push_back(ignoring(attribute.name, [&attribute](Case& call) {
      std::erase_if(call.attributes, [&](const NamedValue& each) {
        const bool says_the_default =
            attribute.presence == spec::AttributeSpec::Presence::has_default &&
            each.value == attribute.by_default;
        return each.name == attribute.name && !says_the_default;
      });
    }));
  }
  for (size_t slot = 0; slot < spec.inputs.size(); ++slot) {
    if (!spec.inputs[slot].optional) continue;
    faults.push_back(ignoring(spec.inputs[slot].name, [slot](Case& call) {
      if (slot < call.inputs.size()) call.inputs[slot].reset();
    }));
  }
  const auto data_inputs = std::ranges::count(spec.inputs, Role::data, &spec::InputSpec::role);
  if (data_inputs > 0) {
    faults.push_back(on_call("ignored_strides", read_as_contiguous));
    faults.push_back(on_call("dropped_input_tail", [](Case& call) {
      if (const auto data = call.data_inputs(); !data.empty()) drop_tail(data[0]->tensor);
    }));
  }
  if (data_inputs > 1 || spec.is_variadic()) {
    faults.push_back(on_call("swapped_operands", [](Case& call) {
      if (const auto data = call.data_inputs(); data.size() > 1) std::swap(*data[0], *data[1]);
    }));
  }
}

}  // namespace

std::vector<Fault> faults_for(const spec::OpSpec& spec) {
  std::vector<Fault> faults;
  // A spec that says on purpose that any contents pass has only its shapes and dtypes to audit.
  if (spec.reference) faults = {on_outputs("zeros", clear), on_outputs("dropped_tail", drop_tail)};
  // A random op has no one right value to be a little off from.
  if (spec.reference && !spec.statistics) add_arithmetic_faults(faults);
  add_call_faults(faults, spec);
  return faults;
}

}  // namespace opconform::engine
