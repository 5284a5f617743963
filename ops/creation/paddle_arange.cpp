#include "ops/creation/progression.hpp"

namespace opconform::ops {
namespace {

DTypes argument_dtypes() { return dtypes::floats() + DTypes{DType::int32, DType::int64}; }

DType inferred_dtype(const Case& call) {
  const bool any_float = std::ranges::any_of(
      call.inputs, [](const auto& input) { return input && is_float(input->tensor.dtype()); });
  return any_float ? DType::float32 : DType::int64;
}

DType output_dtype(const Call& call) {
  return call.has("dtype") ? call.dtype("dtype") : inferred_dtype(call.as_case());
}

Progression read_progression(const Call& call) {
  for (const auto& input : call.as_case().inputs) {
    call.require(!input || (input->tensor.size() == 1 && !is_complex(input->tensor.dtype())), "C1");
  }
  const Number first = call.input(0).number(0);
  const Tensor* end = call.optional_input(1);
  const Tensor* step = call.optional_input(2);
  const Progression given{end ? first : 0, end ? end->number(0) : first,
                          step ? step->number(0) : 1};
  call.require(given.step != 0, "C2");
  call.require(std::isfinite(given.start) && std::isfinite(given.end), "C3");
  const DType dtype = output_dtype(call);
  Progression cast = given.rounded_to(dtype);
  // Paddle checks start and end alone; an infinite step makes the length 0.
  if (std::isinf(given.step)) cast.step = 1;
  const bool holds_them = is_float(dtype) ? cast.finite() && cast.step != 0
                                          : cast.start == given.start && cast.end == given.end &&
                                                cast.step == given.step;
  call.require(holds_them && !is_complex(dtype), "C4");
  return given;
}

Signature paddle_arange_signature(const Call& call) {
  const Progression given = read_progression(call);
  const DType dtype = output_dtype(call);
  if (std::isinf(given.step)) return {{{dtype, {0}}}, Standing::unsettled};
  Signature signature;
  if (is_float(dtype)) {
    const FloatFormat* own = dtype == DType::float64 ? &float64_format : &float32_format;
    allow_length(signature, dtype, given.rounded_to(dtype).length_in(own, own));
    const bool mixed = std::ranges::any_of(call.as_case().inputs, [&](const auto& input) {
      return input && input->tensor.dtype() != dtype;
    });
    if (mixed) allow_length(signature, dtype, given.length_in(&float64_format, &float64_format));
  }
  if (signature.outputs.empty()) allow_length(signature, dtype, given.exact_length());
  return signature;
}

/// In any dtype that holds the value.
void add_argument(Draw& draw, DType natural, Number value) {
  DTypes holders{natural};
  for (const DType dtype : argument_dtypes()) {
    if (dtype != natural && nearest_value(dtype, value) == value) holders.push_back(dtype);
  }
  const int slot = static_cast<int>(draw.call().inputs.size());
  const bool other = draw.chance({"other_dtype", -1, slot}, 0.3);
  draw.parameter(Tensor::scalar(
      other ? draw.dtype_among({"argument_dtype", -1, slot}, holders) : natural, value));
}

void draw_paddle_arange(Draw& draw) {
  const bool has_end = draw.present("end", 0.85);
  const bool has_step = has_end && draw.present("step", 0.85);
  // As Python's floats are: more precise than the output.
  const bool doubles = draw.dtype() == DType::float32 && draw.chance("double_arguments", 0.25);
  const DType natural = doubles ? DType::float64 : draw.dtype();
  const Progression given = draw_progression(
      draw, natural,
      {has_end ? "start" : nullptr, has_end ? "end" : "start", has_step ? "step" : nullptr});
  const Progression cast = given.rounded_to(draw.dtype());
  if (!cast.finite() || cast.step == 0 || cast.exact_length() > 2 * given.exact_length() + 64)
    throw generators::Rejected();
  if (has_end) add_argument(draw, natural, given.start);
  add_argument(draw, natural, given.end);
  if (has_step) add_argument(draw, natural, given.step);
  draw.output_dtype("dtype", inferred_dtype(draw.call()));
}

bool break_step(Draw& draw) {
  auto& inputs = draw.call().inputs;
  if (inputs.size() == 3) inputs[2]->tensor.set(0, 0);
  return inputs.size() == 3;
}

bool break_finiteness(Draw& draw) {
  auto& inputs = draw.call().inputs;
  draw.set("dtype", std::string(name(draw.dtype())));
  const bool at_end = draw.chance("infinite_end", 0.5);
  inputs[at_end && inputs.size() > 1 ? 1 : 0]->tensor =
      Tensor::scalar(DType::float32, at_end ? infinity : not_a_number);
  return true;
}

}  // namespace

void add_paddle_arange(Catalog& catalog) {
  catalog.add(
      {.name = "paddle_arange",
       .summary = "start, start + step and so on, short of end; a lone argument is the end",
       .standard = "paddle.arange",
       .verdict =
           std::string(progression_verdict) +
           " With no dtype it is int64 if all arguments are integers, else float32. The length "
           "is ceil((end - start) / step), exact for integers and computed in the dtype for "
           "floats; where arguments have other dtypes, computed in float64 passes too.",
       .dtypes = argument_dtypes(),
       .inputs = {{"start", Role::parameter},
                  {"end", Role::parameter, true},
                  {"step", Role::parameter, true}},
       .attributes = {{"dtype", "int64", {}, optional}},
       .rules = {{"C1", "each argument is one real number"},
                 {"C2", "step is not zero", break_step},
                 {"C3", "start and end are finite", break_finiteness},
                 {"C4", "the dtype can hold the arguments: exactly, if it is an integer"}},
       .features = {magnitude_feature(read_progression)},
       .draw = draw_paddle_arange,
       .signature = paddle_arange_signature,
       .reference = [](const Call& call, Outputs outputs) {
         expect_progression(call, outputs[0], read_progression(call));
       }});
}

}  // namespace opconform::ops
