#include <numeric>
#include <utility>

#include "ops/movement/padding.hpp"

namespace opconform::ops {
namespace {

PaddedAxes read_axes(const Call& call) {
  const Tensor& data = call.input(0);
  const Tensor& pads = call.input(1);
  const Tensor* fill = call.optional_input(2);
  const Tensor* listed = call.optional_input(3);
  call.require(pads.dtype() == DType::int64 && pads.rank() == 1 &&
                   (!fill || (fill->dtype() == data.dtype() && fill->size() == 1)) &&
                   (!listed || (listed->rank() == 1 && (listed->dtype() == DType::int64 ||
                                                        listed->dtype() == DType::int32))),
               "C1");
  const int64_t count = listed ? listed->size() : data.rank();
  call.require(pads.size() == 2 * count, "C2");
  PaddedAxes axes = unpadded(data.shape());
  std::vector<bool> seen(axes.size());
  for (int64_t i = 0; i < count; ++i) {
    const auto axis =
        oracles::resolve_axis(listed ? static_cast<int64_t>(listed->integer(i)) : i, data.rank());
    call.require(axis.has_value(), "C3");
    call.require(!seen[*axis], "C4");
    seen[*axis] = true;
    // Past this the output is over every limit anyway, and sums of widths could overflow.
    const auto width = [&](int64_t at) {
      return std::clamp(static_cast<int64_t>(pads.integer(at)), -(int64_t{1} << 60),
                        int64_t{1} << 60);
    };
    axes[*axis].before = width(i);
    axes[*axis].after = width(count + i);
    call.require(axes[*axis].padded() >= 0, "C5");
  }
  return axes;
}

Standing standing_of(const PaddedAxis& axis, PadMode mode) {
  if (mode == PadMode::constant || axis.widest() <= 0) {
    return axis.kept() < 0 ? Standing::unsettled : Standing::valid;
  }
  if (axis.kept() <= 0) return Standing::trapping;
  const bool reflects_again = mode == PadMode::reflect && axis.widest() >= axis.kept();
  return reflects_again || axis.kept() < axis.extent ? Standing::unsettled : Standing::valid;
}

Signature pad_signature(const Call& call) {
  const PaddedAxes axes = read_axes(call);
  const PadMode mode = pad_mode(call);
  Signature signature{{{call.input(0).dtype(), padded_shape(axes)}},
                      axes.empty() ? Standing::unsettled : Standing::valid};
  for (const PaddedAxis& axis : axes)
    signature.standing = std::max(signature.standing, standing_of(axis, mode));
  return signature;
}

Number fewest_kept(const Call& call) {
  Number fewest = infinity;
  for (const PaddedAxis& axis : read_axes(call)) fewest = std::min<Number>(fewest, axis.kept());
  return fewest;
}

Number first_padded(const Call& call) {
  const PaddedAxes axes = read_axes(call);
  return std::ranges::find_if(
             axes, [](const PaddedAxis& axis) { return axis.before != 0 || axis.after != 0; }) -
         axes.begin();
}

void draw_pad(Draw& draw) {
  const Shape shape = draw.shape();
  const int rank = static_cast<int>(shape.size());
  draw.data(shape);
  const std::string_view mode = draw.option("mode", {"constant", "reflect", "edge", "wrap"});
  const bool lists_axes = draw.present("axes", 0.3);
  std::vector<int64_t> listed(shape.size());
  std::iota(listed.begin(), listed.end(), 0);
  if (lists_axes) listed = draw.axes("axes", rank);

  // Most reflections stay short of the extent, where every library must accept them.
  const bool reflects_once = mode == "reflect" && !draw.chance("reflects_again", 0.25);
  PaddedAxes axes = unpadded(shape);
  std::vector<int64_t> pads(2 * listed.size());
  const Condition* first = draw.where("first_padded");
  const int64_t unpadded_axes = first ? draw.integer("first_padded", 0, rank, [] { return 0; }) : 0;
  for (size_t i = 0; i < listed.size(); ++i) {
    const size_t axis = *oracles::resolve_axis(listed[i], rank);
    if (std::cmp_less(axis, unpadded_axes)) continue;
    const bool nothing_to_copy =
        mode != "constant" && shape[axis] == 0 && !draw.backend_validates();
    draw_widths(draw, axes, axis,
                nothing_to_copy ? 0
                : reflects_once ? std::max<int64_t>(shape[axis] - 1, 0)
                                : max_elements);
    pads[i] = axes[axis].before;
    pads[listed.size() + i] = axes[axis].after;
  }
  draw.parameter(Tensor::list(DType::int64, pads));
  if (draw.present("constant_value", mode == "constant" ? 0.7 : 0.2)) {
    draw.scalar("constant_value", draw.dtype());
  } else {
    draw.omit();
  }
  if (lists_axes)
    draw.parameter(
        Tensor::list(draw.chance("int32_axes", 0.3) ? DType::int32 : DType::int64, listed));
}

bool break_pad_count(Draw& draw) {
  draw.reshape_input(1, {draw.call().inputs[1]->tensor.size() + 1});
  return true;
}

bool break_axis_range(Draw& draw) {
  auto& inputs = draw.call().inputs;
  if (inputs.size() < 4 || inputs[3]->tensor.size() == 0) return false;
  inputs[3]->tensor.set_integer(0, missing_axis(draw, inputs[0]->tensor.rank()));
  return true;
}

bool break_crop(Draw& draw) {
  Tensor& pads = draw.call().inputs[1]->tensor;
  const Shape& shape = draw.call().inputs[0]->tensor.shape();
  if (pads.size() == 0) return false;
  pads.set_integer(0, -std::ranges::max(shape) - 1);
  pads.set_integer(pads.size() / 2, 0);
  return true;
}

}  // namespace

void add_pad(Catalog& catalog) {
  OpSpec spec = onnx_op("pad", "Pad", "adds or crops elements at the ends of axes", dtypes::all());
  spec.verdict =
      "The same bits; any NaN for a NaN. What ONNX leaves open may be refused: a scalar, a "
      "reflection "
      "as long as the axis, a crop past the extent, and a negative pad beside a positive one in "
      "the "
      "copying modes, where only the elements on which cropping first and last agree are judged.";
  spec.inputs = {{"data"},
                 {"pads", Role::parameter},
                 {"constant_value", Role::parameter, true},
                 {"axes", Role::parameter, true}};
  spec.attributes = {{"mode", "constant", {"constant", "reflect", "edge", "wrap"}}};
  spec.rules = {{"C1",
                 "pads is a list of int64, constant_value a scalar of data's dtype, axes a list of "
                 "int32 or int64"},
                {"C2", "there are two pads for each axis: all the begins, then all the ends",
                 break_pad_count},
                {"C3", "each axis lies in [-rank, rank)", break_axis_range},
                {"C4", "no axis is listed twice"},
                {"C5", "no extent of the output is negative", break_crop}};
  spec.features = {
      overhang_feature(read_axes),
      {"kept", "the fewest elements that an axis keeps after cropping", fewest_kept},
      {"first_padded", "the first axis with a pad or a crop; the rank if there is none",
       first_padded}};
  spec.draw = draw_pad;
  spec.signature = pad_signature;
  spec.reference = [](const Call& call, Outputs outputs) {
    const Tensor* fill = call.optional_input(2);
    expect_padded(outputs[0], call.input(0), read_axes(call), pad_mode(call),
                  fill ? *fill : Tensor(outputs[0].dtype(), {}), MixedSigns::either);
  };
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
