#include "ops/window/declaring.hpp"
#include "ops/window/drawing.hpp"
#include "ops/window/pooling.hpp"
#include "oracles/readings.hpp"

namespace opconform::ops {
namespace {

/// What sets one kind of pool apart, whether it slides or is global.
struct Pooling {
  void (*expect)(const Call&, const Window&, Outputs);
  const char* verdict;
  bool seeks_maximum = false;
  bool has_exponent = false;
};

constexpr Pooling average{expect_averages,
                          "The bound of a sum in any order, and of a division before or after it."};
constexpr Pooling maximum{
    .expect = expect_window_maxima,
    .verdict = "Exact; a zero may have either sign. A window that holds a NaN is unspecified.",
    .seeks_maximum = true};
constexpr Pooling norm{.expect = expect_window_norms,
                       .verdict =
                           "Within what the root of the sum of powers can give when each step "
                           "rounds; unspecified where that sum overflows.",
                       .has_exponent = true};

Window sliding_window(const Call& call) {
  return {call, Sliding::pool, call.integers("kernel_shape")};
}

Window global_window(const Call& call) {
  call.require(call.input(0).rank() > 2, "W1");
  return Window(call.input(0).shape());
}

bool has_empty_window(const WindowAxis& axis) {
  // Only a window that starts before the input, or the last one, can miss it.
  const int64_t early = std::min(axis.output, axis.before / axis.stride + 1);
  for (int64_t at = 0; at < early; ++at) {
    const int64_t start = at * axis.stride - axis.before;
    const int64_t tap = (axis.dilation - 1 - start) / axis.dilation;
    if (tap >= axis.kernel || start + tap * axis.dilation >= axis.extent) return true;
  }
  return axis.output > 0 && (axis.output - 1) * axis.stride - axis.before >= axis.extent;
}

/// The standard drops windows that start in the end pad, but does not say whether it does so
/// without ceil_mode; for LpPool, it does not say so at all.
std::vector<Shape> other_shapes(const Call& call, const Window& window, const Shape& usual,
                                bool may_keep) {
  Shape dropped = usual;
  Shape kept = usual;
  const bool rounds_up = call.integer("ceil_mode") != 0 && call.text("auto_pad") == "NOTSET";
  for (size_t i = 0; i < window.axes.size(); ++i) {
    const WindowAxis& axis = window.axes[i];
    dropped[i + 2] =
        std::min(axis.output, (axis.before + axis.extent + axis.stride - 1) / axis.stride);
    if (may_keep && rounds_up && axis.output * axis.stride < axis.room() + axis.stride)
      ++kept[i + 2];
  }
  std::vector<Shape> others{dropped, kept};
  std::erase(others, usual);
  return others;
}

Signature pool_signature(const Call& call, const Window& window, const Pooling& pooling) {
  call.require(!pooling.has_exponent || call.integer("p") > 0, "C1");
  const Shape& x = call.input(0).shape();
  return {{{call.input(0).dtype(), window.output_shape(x[0], x[1])}}, window.standing};
}

void draw_pooled(Draw& draw, const Shape& shape, int64_t terms, const Pooling& pooling) {
  draw.data(shape, {.terms = terms, .seeks_maximum = pooling.seeks_maximum});
  if (pooling.has_exponent) draw.integer_attribute("p", 2, 1, 4);
}

OpSpec pool(OpSpec spec, const Pooling& pooling, Window (*read)(const Call&)) {
  spec.verdict = std::string(pooling.verdict) +
                 " A window with no element is unspecified, and its call may be refused.";
  spec.inputs = {{"x"}};
  spec.features = {{"channels", "the second extent of x",
                    [](const Call& call) { return call.input(0).shape()[1]; }}};
  if (pooling.has_exponent) {
    spec.attributes.push_back({"p", int64_t{2}});
    spec.rules.push_back({"C1", "p is positive"});
  }
  spec.reference = [pooling, read](const Call& call, Outputs outputs) {
    if (outputs[0].size() == 0) return;
    Window window = read(call);
    for (size_t i = 0; i < window.axes.size(); ++i)
      window.axes[i].output = outputs[0].shape()[i + 2];
    const std::vector<Window> readings = window.readings();
    oracles::expect_some_reading(
        outputs, call.allowances(), readings.size(),
        [&](size_t reading, Outputs results) { pooling.expect(call, readings[reading], results); });
  };
  spec.propagate = [read](const Call& call, const std::vector<Marks>& inputs) {
    return propagate_windows(call, read(call), inputs[0]);
  };
  return spec;
}

OpSpec global_pool(OpSpec start, const Pooling& pooling) {
  OpSpec spec = pool(std::move(start), pooling, global_window);
  spec.rules.push_back(spatial_rule());
  spec.features.push_back({"taps", "the elements of one channel", [](const Call& call) {
                             return global_window(call).size(&WindowAxis::extent);
                           }});
  spec.draw = [pooling](Draw& draw) {
    const Shape shape = draw_image_shape(draw);
    draw_pooled(draw, shape, Window(shape).size(&WindowAxis::extent), pooling);
  };
  spec.signature = [pooling](const Call& call) {
    return pool_signature(call, global_window(call), pooling);
  };
  return spec;
}

OpSpec sliding_pool(OpSpec start, const Pooling& pooling) {
  OpSpec spec = pool(std::move(start), pooling, sliding_window);
  spec.verdict +=
      " So may one with no window, or with automatic pads that come out negative; those may go to "
      "the end, or half to each side.";
  spec.attributes.push_back(AttributeSpec::flag("ceil_mode", false));
  declare_window(spec, Sliding::pool, sliding_window);
  spec.draw = [pooling](Draw& draw) {
    const Shape shape = draw_image_shape(draw);
    const int64_t most_taps = work_budget(draw, shape) / std::max<int64_t>(element_count(shape), 1);
    draw_pooled(draw, shape, element_count(draw_window(draw, Sliding::pool, shape, most_taps)),
                pooling);
  };
  spec.signature = [pooling](const Call& call) {
    const Window window = sliding_window(call);
    Signature signature = pool_signature(call, window, pooling);
    if (std::ranges::any_of(window.axes, has_empty_window))
      signature.standing = std::max(signature.standing, Standing::unsettled);
    signature.alternatives =
        other_shapes(call, window, signature.outputs[0].shape, pooling.has_exponent);
    return signature;
  };
  return spec;
}

OpSpec average_pool() {
  OpSpec spec = sliding_pool(
      onnx_op("average_pool", "AveragePool", "the mean of each window", dtypes::floats()), average);
  spec.attributes.push_back(AttributeSpec::flag("count_include_pad", false));
  spec.draw = [plain = spec.draw](Draw& draw) {
    plain(draw);
    draw.flag("count_include_pad", false);
  };
  return spec;
}

OpSpec max_pool() {
  OpSpec spec = sliding_pool(
      onnx_op("max_pool", "MaxPool", "the largest element of each window, and where it is",
              dtypes::floats() + DTypes{DType::int8, DType::uint8}),
      maximum);
  spec.verdict += " An index may name any of several equal maxima.";
  spec.attributes.push_back(AttributeSpec::flag("storage_order", false));
  spec.draw = [plain = spec.draw](Draw& draw) {
    plain(draw);
    if (draw.outputs(1, 2) == 2 || draw.where("storage_order") ||
        draw.chance("idle_storage_order", 0.2))
      draw.flag("storage_order", false);
  };
  spec.signature = [plain = spec.signature](const Call& call) {
    Signature signature = plain(call);
    if (call.output_count() > 1)
      signature.outputs.push_back({DType::int64, signature.outputs[0].shape});
    return signature;
  };
  return spec;
}

}  // namespace

void add_pool(Catalog& catalog) {
  catalog.add(average_pool());
  catalog.add(max_pool());
  catalog.add(sliding_pool(
      onnx_op("lp_pool", "LpPool", "the p-norm of each window", dtypes::floats()), norm));
  catalog.add(global_pool(onnx_op("global_average_pool", "GlobalAveragePool",
                                  "the mean of each channel", dtypes::floats()),
                          average));
  catalog.add(global_pool(onnx_op("global_max_pool", "GlobalMaxPool",
                                  "the largest element of each channel", dtypes::floats()),
                          maximum));
  catalog.add(global_pool(
      onnx_op("global_lp_pool", "GlobalLpPool", "the p-norm of each channel", dtypes::floats()),
      norm));
}

}  // namespace opconform::ops
