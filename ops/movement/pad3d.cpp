#include "generators/special_values.hpp"
#include "ops/movement/padding.hpp"

namespace opconform::ops {
namespace {

/// The axis that the i-th pair of pads belongs to: W, then H, then D.
size_t axis_of_pair(std::string_view format, size_t pair) {
  return format.size() - (format.ends_with('C') ? 2 : 1) - pair;
}

PaddedAxes read_axes(const Call& call) {
  const Tensor& x = call.input(0);
  const Tensor& pads = call.input(1);
  const std::string& format = call.text("data_format");
  call.require(x.rank() == std::ssize(format), "C1");
  call.require(pads.dtype() == DType::int32 && pads.shape() == Shape{2 * (int64_t{x.rank()} - 2)},
               "C2");
  const bool reflects = pad_mode(call) == PadMode::reflect;
  const std::vector<int64_t> widths = pads.integers();
  PaddedAxes axes = unpadded(x.shape());
  for (size_t pair = 0; pair < widths.size() / 2; ++pair) {
    PaddedAxis& axis = axes[axis_of_pair(format, pair)];
    axis = {axis.extent, widths[2 * pair], widths[2 * pair + 1]};
    call.require(axis.padded() >= 0, "C3");
    call.require(!reflects || axis.widest() < std::max<int64_t>(axis.extent, 1), "C4");
  }
  return axes;
}

Signature pad3d_signature(const Call& call) {
  const Tensor& x = call.input(0);
  const PaddedAxes axes = read_axes(call);
  const double value = call.real("value");
  call.require(!is_integral(x.dtype()) || nearest_value(x.dtype(), value) == value, "C5");
  Signature signature{{{x.dtype(), padded_shape(axes)}}};
  if (std::ranges::any_of(axes, [](const PaddedAxis& axis) { return axis.kept() < axis.extent; })) {
    signature.standing = Standing::unsettled;
  }
  if (x.size() == 0 && pad_mode(call) != PadMode::constant) signature.standing = Standing::trapping;
  return signature;
}

void draw_pad3d(Draw& draw) {
  static constexpr std::array<std::array<const char*, 2>, 3> formats{
      {{"NCL", "NLC"}, {"NCHW", "NHWC"}, {"NCDHW", "NDHWC"}}};
  const Shape shape = draw.shape({.least_rank = 3, .most_rank = 5});
  draw.data(shape);
  const std::string format = formats[shape.size() - 3][draw.chance("channel_last", 0.5) ? 1 : 0];
  if (format != "NCDHW" || draw.present("data_format")) draw.set("data_format", format);
  const std::string_view mode =
      draw.option("mode", {"constant", "reflect", "replicate", "circular"});

  PaddedAxes axes = unpadded(shape);
  std::vector<int64_t> pads;
  for (size_t pair = 0; pair < shape.size() - 2; ++pair) {
    const size_t axis = axis_of_pair(format, pair);
    draw_widths(draw, axes, axis,
                mode == "reflect" ? std::max<int64_t>(shape[axis] - 1, 0) : INT32_MAX);
    pads.insert(pads.end(), {axes[axis].before, axes[axis].after});
  }
  draw.parameter(Tensor::list(DType::int32, pads));
  if (!draw.present("value", mode == "constant" ? 0.7 : 0.3)) return;
  const Number value = draw.value(
      "value", draw.dtype(), 0, [&] { return generators::any_value(draw.random(), draw.dtype()); });
  // The attribute is a double, which cannot hold every int64.
  draw.set("value", static_cast<double>(is_integral(draw.dtype())
                                            ? std::clamp<Number>(value, -0x1p53, 0x1p53)
                                            : value));
}

/// Sets the first pair of pads, those of W, from that axis's extent.
bool set_first_pair(Draw& draw, int64_t (*before)(int64_t extent)) {
  Case& call = draw.call();
  const Value* format = find_value(call.attributes, "data_format");
  const size_t axis = axis_of_pair(format ? std::get<std::string>(*format) : "NCDHW", 0);
  call.inputs[1]->tensor.set_integer(0, before(call.inputs[0]->tensor.shape()[axis]));
  call.inputs[1]->tensor.set_integer(1, 0);
  return true;
}

}  // namespace

void add_pad3d(Catalog& catalog) {
  catalog.add(
      {.name = "pad3d",
       .summary = "pads the spatial axes of a batch of signals, images or volumes",
       .standard = "paddle.nn.functional.pad",
       .verdict = "The same bits; any NaN for a NaN. Negative pads may be refused; if not, a pad "
                  "beside one indexes the uncropped input.",
       .dtypes = dtypes::floats() +
                 DTypes{DType::int32, DType::int64, DType::complex64, DType::complex128},
       .inputs = {{"x"}, {"pads", Role::parameter}},
       .attributes = {{"mode", "constant", {"constant", "reflect", "replicate", "circular"}},
                      {"value", 0.0},
                      {"data_format", "NCDHW", {"NCDHW", "NDHWC", "NCHW", "NHWC", "NCL", "NLC"}}},
       .rules = {{"C1", "x has the rank of data_format"},
                 {"C2", "pads is int32: a pair (before, after) for W, then H, then D"},
                 {"C3", "no extent of the output is negative",
                  [](Draw& draw) {
                    return set_first_pair(draw, [](int64_t extent) { return -extent - 2; });
                  }},
                 {"C4", "a reflection is shorter than its axis",
                  [](Draw& draw) {
                    return set_first_pair(draw, [](int64_t extent) { return extent; });
                  }},
                 {"C5", "for an integer dtype, value is one of its values"}},
       .features = {overhang_feature(read_axes)},
       .draw = draw_pad3d,
       .signature = pad3d_signature,
       .reference = [](const Call& call, Outputs outputs) {
         expect_padded(outputs[0], call.input(0), read_axes(call), pad_mode(call),
                       Tensor::scalar(outputs[0].dtype(), call.real("value")),
                       MixedSigns::uncropped);
       }});
}

}  // namespace opconform::ops
