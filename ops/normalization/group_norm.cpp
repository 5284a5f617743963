// The norms over groups of channels in each sample.
#include "ops/normalization/standardize.hpp"

namespace opconform::ops {
namespace {

int64_t channels_of(const Call& call) {
  const Tensor& x = call.input(0);
  call.require(x.rank() >= 2, "C1");
  for (const size_t slot : {1U, 2U}) {
    call.require(call.input(slot).dtype() == x.dtype(), "C2");
    call.require(call.input(slot).shape() == Shape{x.shape()[1]}, "C3");
  }
  return x.shape()[1];
}

Norm grouped(const Call& call, int64_t groups, int64_t group_size) {
  const Shape& shape = call.input(0).shape();
  const Shape per_channel{groups, group_size, 1};
  return {{shape[0], groups, group_size, element_count({shape.begin() + 2, shape.end()})},
          {false, false, true, true},
          {&call.input(1), per_channel},
          {&call.input(2), per_channel}};
}

Norm instance_norm_of(const Call& call) { return grouped(call, channels_of(call), 1); }

Norm group_norm_of(const Call& call) {
  const int64_t channels = channels_of(call);
  const int64_t groups = call.integer("num_groups");
  call.require(groups > 0 && channels % groups == 0 && groups <= std::max<int64_t>(channels, 1),
               "C4");
  Norm norm = grouped(call, groups, channels / groups);
  norm.stash = call.dtype("stash_type");
  call.require(std::ranges::count(dtypes::floats(), *norm.stash) > 0, "C5");
  return norm;
}

void draw_inputs(Draw& draw, const Shape& shape, int64_t group_size) {
  draw.data(shape, {.terms = group_size * element_count({shape.begin() + 2, shape.end()})});
  draw_coefficients(draw, draw.dtype(), {shape[1]});
  draw_coefficients(draw, draw.dtype(), {shape[1]});
  draw_epsilon(draw);
}

Shape draw_images(Draw& draw) {
  return draw.shape({.least_rank = draw.chance("flat", 0.1) ? 2 : 3});
}

void draw_group_norm(Draw& draw) {
  const Shape shape = draw_images(draw);
  const int64_t channels = std::max<int64_t>(shape[1], 1);
  int64_t groups = draw.integer("num_groups", 1, channels, [&] {
    const int64_t few = draw.random().between(1, std::min<int64_t>(channels, 8));
    return draw.random().chance(0.5) ? few : channels / few;
  });
  while (channels % groups != 0) --groups;
  draw.set("num_groups", groups);
  draw_inputs(draw, shape, channels / groups);
  draw_stash_type(draw, {DType::float32, DType::float64, DType::float16, DType::bfloat16});
}

bool break_length(Draw& draw) {
  return break_extent(draw, draw.chance("breaks_bias", 0.5) ? 2 : 1, 0);
}

bool break_groups(Draw& draw) {
  const int64_t channels = draw.call().inputs[0]->tensor.shape()[1];
  draw.set("num_groups", channels - 1);
  return channels > 2;
}

OpSpec grouped_op(const char* name, const char* onnx_name, const char* summary,
                  Norm (*norm_of)(const Call&)) {
  OpSpec spec = norm_op(onnx_op(name, onnx_name, summary, dtypes::floats()), norm_of);
  spec.attributes = {{"epsilon", default_epsilon}};
  spec.rules = {{"C1", "the input has a batch axis and a channel axis"},
                {"C2", "the inputs have one dtype"},
                {"C3", "the scale and the bias have one element for each channel", break_length}};
  spec.signature = [norm_of](const Call& call) -> Signature {
    const bool settled = norm_of(call).slices().length() > 0 && call.input(0).rank() > 2;
    return {{call.input(0).type()}, settled ? Standing::valid : Standing::unsettled};
  };
  return spec;
}

}  // namespace

void add_group_norm(Catalog& catalog) {
  OpSpec instance = grouped_op("instance_norm", "InstanceNormalization",
                               "standardizes each channel of each sample", instance_norm_of);
  instance.inputs = {{"input"}, {"scale"}, {"b"}};
  instance.draw = [](Draw& draw) { draw_inputs(draw, draw_images(draw), 1); };
  catalog.add(std::move(instance));

  OpSpec group = grouped_op("group_norm", "GroupNormalization",
                            "standardizes groups of channels in each sample", group_norm_of);
  group.verdict += stash_verdict;
  group.tolerates = {{"ignored_stash_type", stash_excuse}};
  group.inputs = {{"x"}, {"scale"}, {"bias"}};
  group.attributes.push_back({"num_groups", int64_t{1}, {}, required});
  group.attributes.push_back({"stash_type", "float32"});
  group.rules.push_back({"C4", "num_groups divides the channels", break_groups});
  group.rules.push_back({"C5", "stash_type is a float of 16 bits or more"});
  group.draw = draw_group_norm;
  catalog.add(std::move(group));
}

}  // namespace opconform::ops
