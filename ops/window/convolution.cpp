#include "ops/window/convolution.hpp"

#include <numeric>

#include "ops/window/declaring.hpp"
#include "ops/window/drawing.hpp"

namespace opconform::ops {
namespace {

Shape kernel_of(const Call& call, const ConvolutionForm& form) {
  const Shape& w = call.input(form.weights).shape();
  call.require(call.input(0).rank() > 2, "W1");
  call.require(std::ssize(w) == call.input(0).rank(), "C2");
  Shape kernel(w.begin() + 2, w.end());
  call.require(!call.has("kernel_shape") || call.integers("kernel_shape") == kernel, "C3");
  return kernel;
}

int64_t draw_groups(Draw& draw, int64_t channels) {
  Random& random = draw.random();
  if (!draw.present("group", 0.65)) return 1;
  const int64_t most = channels == 0 ? 4 : channels;
  const int64_t groups = std::gcd(channels, draw.integer("group", 1, most, [&] {
    const int manner = random.weighted({25, 35, 40});
    if (manner < 2) return manner == 0 ? 1 : most;
    int64_t divisor = random.between(2, 8);
    while (divisor > 1 && channels % divisor != 0) --divisor;
    return random.chance(0.7) ? divisor : most / divisor;
  }));
  draw.set("group", groups);
  return groups;
}

int64_t sample_maps(Random& random, int64_t most, bool depthwise) {
  if (random.chance(0.01)) return 0;
  if (most <= 1 || (depthwise && random.chance(0.6))) return 1;
  const int64_t wanted = sample_channels(random);
  return wanted <= most ? wanted : random.between((most + 1) / 2, most);
}

/// Puts ones in the place of an input, with one axis longer.
bool lengthen(Draw& draw, size_t slot, size_t axis, int64_t by) {
  const auto& inputs = draw.call().inputs;
  if (slot >= inputs.size() || !inputs[slot]) return false;
  Shape shape = inputs[slot]->tensor.shape();
  shape[axis] += by;
  if (shape[axis] < 0) return false;
  draw.reshape_input(slot, shape);
  return true;
}

bool break_kernel_shape(Draw& draw, size_t weights) {
  const Shape& w = draw.call().inputs[weights]->tensor.shape();
  Shape kernel(w.begin() + 2, w.end());
  ++kernel.back();
  draw.set("kernel_shape", kernel);
  return true;
}

}  // namespace

Convolution::Convolution(const Call& call, const ConvolutionForm& form)
    : window(call, form.sliding, kernel_of(call, form)),
      batch(call.input(0).shape()[0]),
      groups(call.integer("group")) {
  const Shape& x = call.input(0).shape();
  const Shape& w = call.input(form.weights).shape();
  call.require(groups > 0 && groups <= max_elements / std::max<int64_t>(w[1], 1), "C4");
  const bool transposed = form.sliding == Sliding::transposed;
  call.require(x[1] == (transposed ? w[0] : w[1] * groups), "C5");
  call.require(w[0] % groups == 0, "C6");
  channels = x[1] / groups;
  maps = transposed ? w[1] : w[0] / groups;
  const Tensor* bias = form.bias ? call.optional_input(*form.bias) : nullptr;
  call.require(bias == nullptr || bias->shape() == Shape{output_channels()}, "C7");
}

Convolver::Packed Convolver::pack(const Tensor& tensor, int64_t parts, int64_t positions,
                                  auto offset_of_channel) const {
  const int64_t channels = geometry_.channels;
  Packed packed{std::vector<double>(static_cast<size_t>(tensor.size())),
                static_cast<size_t>(positions * channels),
                std::vector<uint8_t>(static_cast<size_t>(parts))};
  packed.non_finite = packed.irregular;
  for (size_t part = 0; part < packed.irregular.size(); ++part) {
    double* target = packed.values.data() + part * packed.part_size;
    for (int64_t channel = 0; channel < channels; ++channel) {
      const int64_t source = offset_of_channel(static_cast<int64_t>(part), channel) * positions;
      for (int64_t position = 0; position < positions; ++position) {
        const double value = target[position * channels + channel] = tensor.real(source + position);
        if (contraction_.irregular(value)) packed.irregular[part] = 1;
        if (!std::isfinite(value)) packed.non_finite[part] = 1;
      }
    }
  }
  return packed;
}

Convolver::Convolver(const Convolution& geometry, const oracles::Contraction& contraction,
                     const Tensor& x, const Tensor& w)
    : geometry_(geometry), contraction_(contraction) {
  const int64_t channels = geometry.channels;
  const int64_t maps = geometry.maps;
  const auto in_order = [&](int64_t part, int64_t channel) { return part * channels + channel; };
  images_ = pack(x, geometry.batch * geometry.groups, geometry.window.size(&WindowAxis::extent),
                 in_order);
  const bool transposed = geometry.window.sliding == Sliding::transposed;
  filters_ = pack(w, geometry.output_channels(), geometry.window.size(&WindowAxis::kernel),
                  [&](int64_t map, int64_t channel) {
                    return transposed ? in_order(map / maps, channel) * maps + map % maps
                                      : in_order(map, channel);
                  });
}

std::span<const double> Convolver::image(int64_t index, int64_t group) const {
  const auto part = static_cast<size_t>(index * geometry_.groups + group);
  return std::span(images_.values).subspan(part * images_.part_size, images_.part_size);
}

std::span<const double> Convolver::filter(int64_t map) const {
  return std::span(filters_.values)
      .subspan(static_cast<size_t>(map) * filters_.part_size, filters_.part_size);
}

template <class Real>
void Convolver::for_each_sum(const Window& window, const ConvolvedVisitor<Real>& visit) const {
  const int64_t channels = geometry_.channels;
  const int64_t positions = window.size(&WindowAxis::output);
  const int64_t kernel = window.size(&WindowAxis::kernel);
  const auto plain_sum = [&](std::span<const Tap> taps, const double* x, const double* w) {
    Real sum = 0;
    Real magnitude = 0;
    int64_t nonzero = 0;
    for (const Tap& tap : taps) {
      for (int64_t c = 0; c < channels; ++c) {
        const Real term = Real{x[tap.input * channels + c]} * w[tap.kernel * channels + c];
        sum += term;
        magnitude += std::abs(term);
        nonzero += term != 0 ? 1 : 0;
      }
    }
    return oracles::Terms<Real>{sum, magnitude, nonzero};
  };
  const auto careful_sum = [&](std::span<const Tap> taps, const double* x, const double* w) {
    oracles::Terms<Real> terms;
    for (const Tap& tap : taps) {
      for (int64_t c = 0; c < channels && !std::isnan(terms.non_finite); ++c) {
        contraction_.add_product<Real>(terms, x[tap.input * channels + c],
                                       w[tap.kernel * channels + c]);
      }
    }
    return terms;
  };
  window.for_each_placement([&](const Placement& placement) {
    int64_t index = placement.position;
    for (size_t part = 0; part < images_.irregular.size(); ++part) {
      const double* x = images_.values.data() + part * images_.part_size;
      const auto [item, group] = std::div(static_cast<int64_t>(part), geometry_.groups);
      for (int64_t map = group * geometry_.maps; map < (group + 1) * geometry_.maps; ++map) {
        const auto place = static_cast<size_t>(map);
        const double* w = filter(map).data();
        oracles::Terms<Real> terms = images_.irregular[part] || filters_.irregular[place]
                                         ? careful_sum(placement.taps, x, w)
                                         : plain_sum(placement.taps, x, w);
        // Zero times an infinite weight is NaN, for a kernel that multiplies the pads.
        if (filters_.non_finite[place] && std::ssize(placement.taps) < kernel)
          terms.may_overflow = true;
        visit(index, item, map, terms);
        index += positions;
      }
    }
  });
}

template void Convolver::for_each_sum(const Window&, const ConvolvedVisitor<double>&) const;
template void Convolver::for_each_sum(const Window&, const ConvolvedVisitor<Number>&) const;

void declare_convolution(OpSpec& spec, const ConvolutionForm& form) {
  const bool transposed = form.sliding == Sliding::transposed;
  spec.attributes.push_back({"group", int64_t{1}});
  spec.rules.insert(spec.rules.end(),
                    {{"C2", "w has the rank of x"},
                     {"C3", "kernel_shape, if given, is the shape of w after its first two axes",
                      [form](Draw& draw) { return break_kernel_shape(draw, form.weights); }},
                     {"C4", "group is positive"},
                     {"C5",
                      transposed ? "the first extent of w is the number of channels"
                                 : "the second extent of w, times group, is the number of channels",
                      [](Draw& draw) { return lengthen(draw, 0, 1, 1); }},
                     {"C6", "group divides the first extent of w", [form](Draw& draw) {
                        return lengthen(draw, form.weights, 0, 1) &&
                               (form.sliding != Sliding::transposed || lengthen(draw, 0, 1, 1));
                      }}});
  if (form.bias) {
    spec.rules.push_back(
        {"C7", "b is a list with one value for each output channel", [form](Draw& draw) {
           return lengthen(draw, *form.bias, 0, draw.chance("too_short", 0.5) ? -1 : 1);
         }});
  }
  declare_window(spec, form.sliding,
                 [form](const Call& call) { return Convolution(call, form).window; });
  spec.features.insert(spec.features.end(),
                       {{"batch", "the first extent of x",
                         [](const Call& call) { return call.input(0).shape()[0]; }},
                        {"channels", "input channels in each group",
                         [form](const Call& call) { return Convolution(call, form).channels; }},
                        {"maps", "output channels in each group",
                         [form](const Call& call) { return Convolution(call, form).maps; }},
                        {"taps", "the elements of the kernel", [form](const Call& call) {
                           return Convolution(call, form).window.size(&WindowAxis::kernel);
                         }}});
}

ConvolutionShapes draw_convolution(Draw& draw, Sliding sliding) {
  const Shape x = draw_image_shape(draw);
  const int64_t groups = draw_groups(draw, x[1]);
  const int64_t channels = x[1] / groups;
  const int64_t elements = std::max<int64_t>(element_count(x), 1);
  const int64_t work_for_each = work_budget(draw, x) / elements;
  const Shape kernel = draw_window(draw, sliding, x, work_for_each);
  const int64_t taps = element_count(kernel);
  // An element of the output costs as much to judge as some dozens of terms.
  const int64_t by_output =
      std::max<int64_t>(channels, 1) * std::max<int64_t>(work_for_each / 32, 1);
  int64_t maps = sample_maps(draw.random(), std::min(work_for_each / taps, by_output),
                             channels == 1 && groups > 1);
  if (const Condition* condition = draw.where("maps")) maps = draw.narrow(*condition, maps);
  maps = draw.extent("maps", 0, maps);
  Shape w = sliding == Sliding::transposed ? Shape{x[1], maps} : Shape{groups * maps, channels};
  w.insert(w.end(), kernel.begin(), kernel.end());
  return {x, std::move(w), groups * maps, element_count({channels, taps})};
}

}  // namespace opconform::ops
