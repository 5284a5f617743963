#include "generators/special_values.hpp"
#include "ops/movement/moving.hpp"

namespace opconform::ops {
namespace {

/// What the attribute that is set holds; nothing if the value is the input.
std::optional<Tensor> from_attribute(const Call& call) {
  if (call.has("value_int")) return Tensor::scalar(DType::int64, call.integer("value_int"));
  if (call.has("value_ints")) return Tensor::list(DType::int64, call.integers("value_ints"));
  if (call.has("value_float")) return Tensor::scalar(DType::float32, call.real("value_float"));
  if (!call.has("value_floats")) return std::nullopt;
  Tensor list(DType::float32, {std::ssize(call.reals("value_floats"))});
  for (int64_t i = 0; const double value : call.reals("value_floats")) list.set_real(i++, value);
  return list;
}

template <class T>
void draw_attribute(Draw& draw, const char* scalar_name, const char* list_name) {
  const bool is_list = draw.chance("list", 0.6);
  std::vector<T> values(is_list ? static_cast<size_t>(draw.integer("length", 1, 9)) : 1);
  for (int slot = 0; T & each : values) {
    each = static_cast<T>(
        draw.value({is_list ? list_name : scalar_name, -1, slot++}, draw.dtype(), 0,
                   [&] { return generators::any_value(draw.random(), draw.dtype()); }));
  }
  is_list ? draw.set(list_name, values) : draw.set(scalar_name, values[0]);
}

void draw_constant(Draw& draw) {
  const bool may_be_plain = (draw.dtype() == DType::int64 || draw.dtype() == DType::float32) &&
                            draw.turn().scale == generators::Scale::ordinary;
  if (!may_be_plain || draw.present("value", 0.6)) {
    draw.data(draw.shape());
  } else if (draw.dtype() == DType::int64) {
    draw_attribute<int64_t>(draw, "value_int", "value_ints");
  } else {
    draw_attribute<double>(draw, "value_float", "value_floats");
  }
}

OpSpec constant() {
  OpSpec spec =
      moving_op("constant", "Constant", "a tensor that is stored in the model", dtypes::all());
  spec.inputs = {{"value", Role::data, true}};
  spec.attributes = {{"value_int", int64_t{0}, {}, optional},
                     {"value_ints", Integers(), {}, optional},
                     {"value_float", 0.0, {}, optional},
                     {"value_floats", std::vector<double>(), {}, optional}};
  spec.rules = {{"C1", "exactly one of the input and the attributes is given"}};
  spec.draw = draw_constant;
  spec.signature = [](const Call& call) {
    call.require(call.as_case().attributes.size() + (call.optional_input(0) ? 1 : 0) == 1, "C1");
    const auto plain = from_attribute(call);
    return Signature{{(plain ? *plain : call.input(0)).type()}};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    const auto plain = from_attribute(call);
    outputs[0].expect_copy(0, plain ? *plain : call.input(0), 0, outputs[0].size());
  };
  return spec;
}

void draw_constant_of_shape(Draw& draw) {
  draw.parameter(Tensor::list(DType::int64, draw.shape()));
  if (draw.dtype() == DType::float32 && !draw.present("value", 0.85)) return;
  draw.scalar("value", draw.dtype());
  Tensor& value = draw.call().inputs[1]->tensor;
  value = Tensor(value.dtype(), {1}, value.bytes());
}

Signature constant_of_shape_signature(const Call& call) {
  const Shape shape = read_list(call, 0, "C1");
  call.require(std::ranges::all_of(shape, [](int64_t extent) { return extent >= 0; }), "C2");
  const Tensor* value = call.optional_input(1);
  call.require(!value || value->size() == 1, "C3");
  return {{{value ? value->dtype() : DType::float32, shape}},
          value && value->rank() != 1 ? Standing::unsettled : Standing::valid};
}

OpSpec constant_of_shape() {
  DTypes real = dtypes::all();
  std::erase_if(real, is_complex);
  OpSpec spec =
      onnx_op("constant_of_shape", "ConstantOfShape", "a tensor filled with one value", real);
  spec.verdict = std::string(copy_verdict) + " A value that is not a list of one may be refused.";
  spec.inputs = {{"input", Role::parameter}, {"value", Role::parameter, true}};
  spec.rules = {{"C1", "input is a list of int64"},
                {"C2", "no extent is negative",
                 [](Draw& draw) {
                   // Two negative extents have a positive product.
                   return replace_list(draw, 0, {-2, draw.integer("other_extent", -2, 2)});
                 }},
                {"C3", "value has one element"}};
  spec.draw = draw_constant_of_shape;
  spec.signature = constant_of_shape_signature;
  spec.reference = [](const Call& call, Outputs outputs) {
    const Tensor* value = call.optional_input(1);
    oracles::expect_view(outputs[0], value ? *value : Tensor(DType::float32, {}),
                         {outputs[0].size()}, {0});
  };
  return spec;
}

}  // namespace

void add_constant(Catalog& catalog) {
  catalog.add(constant());
  catalog.add(constant_of_shape());
}

}  // namespace opconform::ops
