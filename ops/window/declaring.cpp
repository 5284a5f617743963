#include "ops/window/declaring.hpp"

namespace opconform::ops {
namespace {

size_t spatial_axes(Draw& draw) { return draw.call().inputs[0]->tensor.shape().size() - 2; }

/// Sets strides, dilations or pads to its default, as `spoil` changes it.
bool break_list(Draw& draw, auto spoil) {
  static constexpr std::array<std::string_view, 3> names{"strides", "dilations", "pads"};
  const std::string_view name = names[draw.pick("broken_list", names)];
  const bool pads = name == "pads";
  if (pads)
    std::erase_if(draw.call().attributes,
                  [](const NamedValue& each) { return each.name == "auto_pad"; });
  Shape values(spatial_axes(draw) * (pads ? 2 : 1), pads ? 0 : 1);
  spoil(values);
  draw.set(name, values);
  return true;
}

bool break_count(Draw& draw) {
  return break_list(draw, [&](Shape& values) {
    const bool shorter = values.size() > 1 && draw.chance("too_short", 0.5);
    values.resize(shorter ? values.size() - 1 : values.size() + 1, values[0]);
  });
}

bool break_range(Draw& draw) {
  return break_list(draw, [](Shape& values) { --values.back(); });
}

bool break_output_padding(Draw& draw) {
  Shape extra(spatial_axes(draw));
  extra.back() = 1;
  for (const char* name : {"strides", "dilations"}) {
    if (const Value* list = find_value(draw.call().attributes, name))
      extra.back() = std::max(extra.back(), std::get<Shape>(*list).back());
  }
  draw.set("output_padding", extra);
  return true;
}

}  // namespace

spec::Rule spatial_rule() {
  return {"W1", "x has a batch axis, a channel axis and at least one spatial axis"};
}

void declare_window(OpSpec& spec, Sliding sliding, const std::function<Window(const Call&)>& read) {
  spec.attributes.insert(
      spec.attributes.begin(),
      {{"auto_pad", "NOTSET", {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"}},
       {"dilations", Shape(), {}, optional},
       {"kernel_shape", Shape(), {}, sliding == Sliding::pool ? required : optional},
       {"pads", Shape(), {}, optional},
       {"strides", Shape(), {}, optional}});
  spec.rules.insert(
      spec.rules.end(),
      {spatial_rule(),
       {"W2", "each list has one value for each spatial axis, and pads two", break_count},
       {"W3", "the kernel, strides and dilations are positive, and no pad is negative",
        break_range},
       {"W4", "no value in a list is past 2^30, which is a limit of opconform"},
       {"W5", "there are pads only if auto_pad is NOTSET"}});
  if (sliding == Sliding::transposed) {
    spec.attributes.push_back({"output_padding", Shape(), {}, optional});
    spec.attributes.push_back({"output_shape", Shape(), {}, optional});
    spec.rules.push_back({"W6", "each output_padding is less than its stride or its dilation",
                          break_output_padding});
  }

  const auto least = [&](const char* name, const char* meaning, int64_t (*of)(const WindowAxis&)) {
    spec.features.push_back({name, meaning, [read, of](const Call& call) {
                               return of(std::ranges::min(read(call).axes, {}, of));
                             }});
  };
  const auto most = [&](const char* name, const char* meaning, int64_t (*of)(const WindowAxis&)) {
    spec.features.push_back({name, meaning, [read, of](const Call& call) {
                               return of(std::ranges::max(read(call).axes, {}, of));
                             }});
  };
  spec.features.push_back({"spatial_axes", "the rank of x less 2",
                           [](const Call& call) { return call.input(0).rank() - 2; }});
  least("padding", "the least sum of an axis's two pads, automatic ones included",
        [](const WindowAxis& axis) { return axis.before + axis.after; });
  least("pad_margin", "the least by which the kernel's extent exceeds one of its pads",
        [](const WindowAxis& axis) { return axis.kernel - std::max(axis.before, axis.after); });
  least("positions", "the least spatial extent of the output",
        [](const WindowAxis& axis) { return axis.output; });
  least("stride_margin", "the least by which the dilated kernel's extent exceeds its stride",
        [](const WindowAxis& axis) { return axis.span() - axis.stride; });
  most("gaps", "the most by which dilation lengthens the kernel",
       [](const WindowAxis& axis) { return axis.span() - axis.kernel; });
  if (sliding == Sliding::transposed) {
    return least("end_margin",
                 "the least by which a stride exceeds what is added after the last window",
                 [](const WindowAxis& axis) {
                   return axis.stride + axis.spread() - axis.output - axis.before -
                          std::max<int64_t>(axis.after, 0);
                 });
  }
  least("room", "the least by which the padded input exceeds the dilated kernel",
        [](const WindowAxis& axis) { return axis.room(); });
  if (sliding == Sliding::convolution) return;
  most("leftover", "the most of the padded input that a whole number of strides leaves over",
       [](const WindowAxis& axis) { return std::abs(axis.room()) % axis.stride; });
  most("pad_skew", "the most by which a trailing pad exceeds the leading one",
       [](const WindowAxis& axis) { return axis.after - axis.before; });
  least("unpadded_room", "the least by which the input itself exceeds the dilated kernel",
        [](const WindowAxis& axis) { return axis.extent - axis.span(); });
  least("end_margin", "the least by which the last window stops short of the end of the pads",
        [](const WindowAxis& axis) { return axis.room() - (axis.output - 1) * axis.stride; });
}

}  // namespace opconform::ops
