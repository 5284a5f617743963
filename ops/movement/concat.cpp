#include "ops/movement/moving.hpp"

namespace opconform::ops {
namespace {

Signature concat_signature(const Call& call) {
  TensorType joined = call.input(0).type();
  const size_t axis = read_axis(call, call.input(0).rank(), "C1");
  for (size_t slot = 1; slot < call.input_count(); ++slot) {
    const Tensor& part = call.input(slot);
    call.require(part.dtype() == joined.dtype, "C2");
    call.require(part.shape().size() == joined.shape.size() &&
                     with_extent(part.shape(), axis, joined.shape[axis]) == joined.shape,
                 "C3");
    joined.shape[axis] += part.shape()[axis];
  }
  return {{joined}};
}

int64_t sample_part_count(Random& random) {
  // Device kernels take their parts in batches, of up to 128.
  if (random.chance(0.005)) return random.between(127, 130);
  return random.chance(0.04) ? random.between(7, 70) : 1 + random.weighted({8, 42, 25, 12, 8, 5});
}

void draw_concat(Draw& draw) {
  const Shape first = draw.shape({.least_rank = 1});
  const int rank = static_cast<int>(first.size());
  const int64_t written = draw.axis("axis", rank);
  draw.set("axis", written);
  const size_t axis = *oracles::resolve_axis(written, rank);
  Random& random = draw.random();
  const int64_t room = room_to_grow(first, with_extent(first, axis, 1));
  const int64_t parts =
      draw.integer("parts", 1, 256, [&] { return std::min(sample_part_count(random), room); });
  const bool alike = (random.chance(0.3) && parts * first[axis] <= room) ||
                     draw.where("extent") != nullptr || draw.where("elements") != nullptr;
  draw.data(first);
  for (int slot = 1; slot < parts; ++slot) {
    const int64_t planned = alike                ? first[axis]
                            : random.chance(0.1) ? 0
                                                 : sample_count(random, room / parts);
    draw.data(with_extent(first, axis, draw.extent({"part", -1, slot}, 0, planned)));
  }
}

bool break_other_extent(Draw& draw) {
  const auto& inputs = draw.call().inputs;
  // Several libraries pass over an empty input, whatever its shape.
  if (inputs.size() < 2 || inputs[0]->tensor.size() == 0 || inputs[1]->tensor.size() == 0)
    return false;
  return draw.chance("other_rank", 0.3) ? add_axis(draw, 1) : lengthen_input(draw, 1);
}

OpSpec concat() {
  OpSpec spec = moving_op("concat", "Concat", "joins tensors along an axis");
  spec.inputs = {InputSpec::many("inputs")};
  spec.attributes = {{"axis", int64_t{0}, {}, required}};
  spec.rules = {
      axis_rule("C1"),
      {"C2", "the inputs have one dtype"},
      {"C3", "the inputs have one shape, but for their extents along axis", break_other_extent}};
  spec.features = {
      {"parts", "the number of inputs", [](const Call& call) { return call.input_count(); }}};
  spec.draw = draw_concat;
  spec.signature = concat_signature;
  spec.reference = [](const Call& call, Outputs outputs) {
    const size_t axis = read_axis(call, call.input(0).rank(), "C1");
    const int64_t inner = Around(outputs[0].shape(), axis).inner;
    Copies copies(outputs[0]);
    for (int64_t index = 0, row = 0; index < outputs[0].size(); ++row) {
      for (size_t slot = 0; slot < call.input_count(); ++slot) {
        const int64_t length = call.input(slot).shape()[axis] * inner;
        copies.add(call.input(slot), row * length, length);
        index += length;
      }
    }
  };
  return spec;
}

/// What the other parts leave for the last, if all have the length of the first.
int64_t last_of_equal_parts(int64_t extent, int64_t parts) {
  return extent - (extent + parts - 1) / parts * (parts - 1);
}

Signature split_signature(const Call& call) {
  const Tensor& input = call.input(0);
  const size_t axis = read_axis(call, input.rank(), "C1");
  const int64_t extent = input.shape()[axis];
  const int64_t parts = call.output_count();
  const bool listed = call.optional_input(1) != nullptr;
  call.require(listed ? !call.has("num_outputs") : call.has("num_outputs") || extent % parts == 0,
               "C2");
  Signature signature;
  Integers lengths(static_cast<size_t>(parts), (extent + parts - 1) / parts);
  if (listed) {
    lengths = read_list(call, 1, "C3");
    call.require(std::ssize(lengths) == parts, "C3");
  } else if (call.has("num_outputs")) {
    call.require(call.integer("num_outputs") == parts, "C3");
    const int64_t last = last_of_equal_parts(extent, parts);
    if (last <= 0 && extent > 0)
      signature.standing = last == 0 ? Standing::unsettled : Standing::trapping;
  } else {
    signature.standing = Standing::unsettled;
  }
  int64_t rest = extent;
  for (int64_t length : lengths) {
    if (!listed) length = std::min(length, rest);
    call.require(length >= 0 && length <= rest, "C4");
    rest -= length;
    signature.outputs.push_back({input.dtype(), with_extent(input.shape(), axis, length)});
  }
  call.require(rest == 0, "C4");
  return signature;
}

void draw_split(Draw& draw) {
  const Shape shape = draw.shape({.least_rank = 1});
  draw.data(shape);
  int64_t rest = shape[draw.axis_attribute("axis", static_cast<int>(shape.size()), 0)];
  Random& random = draw.random();
  const int64_t parts = draw.integer("outputs", 1, 256, [&] {
    const int64_t count = sample_part_count(random);
    return random.chance(0.8) ? std::clamp<int64_t>(rest, 1, count) : count;
  });
  draw.call().outputs = static_cast<int>(parts);
  if (!draw.present("split", 0.55)) return draw.set("num_outputs", parts);
  Integers lengths;
  for (int slot = 0; slot + 1 < parts; ++slot) {
    lengths.push_back(draw.integer({"split", -1, slot}, 0, rest, [&] {
      const int64_t share = rest / (parts - slot);
      return random.chance(0.4) ? share : random.between(0, std::min(2 * share + 1, rest));
    }));
    rest -= lengths.back();
  }
  lengths.push_back(rest);
  draw.parameter(Tensor::list(DType::int64, lengths));
}

bool break_lengths(Draw& draw) {
  if (draw.call().inputs.size() < 2) return false;
  Tensor& lengths = draw.call().inputs[1]->tensor;
  const Int128 first = lengths.integer(0);
  if (lengths.size() > 1 && draw.chance("negative_length", 0.5)) {
    lengths.set_integer(0, -1);
    lengths.set_integer(1, lengths.integer(1) + first + 1);
  } else {
    lengths.set_integer(0, first + 1);
  }
  return true;
}

void expect_split(const Call& call, Outputs outputs) {
  const Tensor& input = call.input(0);
  const size_t axis = read_axis(call, input.rank(), "C1");
  const Shape strides = row_major_strides(input.shape());
  int64_t start = 0;
  for (Output& output : outputs) {
    oracles::expect_view(output, input, output.shape(), strides, start * strides[axis]);
    start += output.shape()[axis];
  }
}

OpSpec split() {
  OpSpec spec = moving_op("split", "Split", "cuts a tensor into parts along an axis");
  spec.verdict +=
      " With num_outputs, each part has the extent divided by it and rounded up, or what is left. "
      "A call in which that leaves nothing for the last part may be refused, as may one with "
      "neither split nor num_outputs, which older opsets cut evenly.";
  spec.inputs = {{"input"}, {"split", Role::parameter, true}};
  spec.attributes = {{"axis", int64_t{0}}, {"num_outputs", int64_t{1}, {}, optional}};
  spec.rules = {axis_rule("C1"),
                {"C2", "either split or num_outputs is given",
                 [](Draw& draw) {
                   draw.set("num_outputs", int64_t{draw.call().outputs});
                   return true;
                 }},
                {"C3", "split is a list of int64; it or num_outputs gives the number of outputs"},
                {"C4", "no length is negative, and they add up to the extent", break_lengths}};
  spec.features = {{"last_part", "what equal parts, rounded up, leave for the last",
                    [](const Call& call) {
                      const Tensor& input = call.input(0);
                      return last_of_equal_parts(input.shape()[read_axis(call, input.rank(), "C1")],
                                                 call.output_count());
                    }},
                   {"axis_extent", "the extent of the axis that is cut", [](const Call& call) {
                      return call.input(0).shape()[read_axis(call, call.input(0).rank(), "C1")];
                    }}};
  spec.draw = draw_split;
  spec.signature = split_signature;
  spec.reference = expect_split;
  return spec;
}

}  // namespace

void add_concat(Catalog& catalog) {
  catalog.add(concat());
  catalog.add(split());
}

}  // namespace opconform::ops
