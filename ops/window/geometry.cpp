#include "ops/window/geometry.hpp"

namespace opconform::ops {
namespace {

/// Small enough that no product of a setting and an extent overflows.
constexpr int64_t largest_setting = int64_t{1} << 30;

/// `divisor` must be positive.
int64_t floor_divide(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}
int64_t ceil_divide(int64_t dividend, int64_t divisor) { return -floor_divide(-dividend, divisor); }

Shape settings(const Call& call, const char* name, size_t count, int64_t least) {
  Shape values(count, least);
  if (call.has(name)) values = call.integers(name);
  call.require(values.size() == count, "W2");
  for (const int64_t value : values) {
    call.require(value >= least, "W3");
    call.require(value <= largest_setting, "W4");
  }
  return values;
}

/// A negative total goes to the end, where it moves no window.
void share_padding(WindowAxis& axis, int64_t total, bool odd_one_at_end) {
  axis.before = total < 0 ? 0 : odd_one_at_end ? total / 2 : total - total / 2;
  axis.after = total - axis.before;
}

void fit_forward(WindowAxis& axis, std::string_view auto_pad, bool rounds_up) {
  if (auto_pad.starts_with("SAME")) {
    axis.output = ceil_divide(axis.extent, axis.stride);
    return share_padding(axis, (axis.output - 1) * axis.stride + axis.span() - axis.extent,
                         auto_pad == "SAME_UPPER");
  }
  // The standard's two formulas for VALID come to the same, so ceil_mode does nothing there.
  const bool up = rounds_up && auto_pad == "NOTSET";
  axis.output = (up ? ceil_divide : floor_divide)(axis.room(), axis.stride) + 1;
  if (up && (axis.output - 1) * axis.stride >= axis.before + axis.extent) --axis.output;
}

void fit_transposed(const Call& call, std::vector<WindowAxis>& axes, std::string_view auto_pad) {
  const Shape extra = settings(call, "output_padding", axes.size(), 0);
  const Shape asked = settings(call, "output_shape", axes.size(), 0);
  for (size_t i = 0; i < axes.size(); ++i) {
    WindowAxis& axis = axes[i];
    call.require(extra[i] < std::max(axis.stride, axis.dilation), "W6");
    const int64_t whole = axis.spread() + extra[i];
    if (call.has("output_shape") || auto_pad.starts_with("SAME")) {
      const int64_t wanted = call.has("output_shape") ? asked[i] : axis.extent * axis.stride;
      share_padding(axis, whole - wanted, auto_pad == "SAME_UPPER");
    }
    axis.output = whole - axis.before - axis.after;
  }
}

/// Builds each placement's taps from those on the axes before, so that no work is repeated.
class Placer {
 public:
  Placer(const Window& window, const std::function<void(const Placement&)>& visit)
      : window_(window), visit_(visit), taps_(window.axes.size() + 1) {
    taps_[0] = {{0, 0}};
  }

  void place(size_t depth, int64_t padded_taps) {
    if (depth == window_.axes.size()) return visit_({position_++, taps_[depth], padded_taps});
    const WindowAxis& axis = window_.axes[depth];
    for (int64_t at = 0; at < axis.output; ++at) {
      const int64_t padded =
          window_.sliding == Sliding::transposed ? scatter(axis, at) : gather(axis, at);
      std::vector<Tap>& taps = taps_[depth + 1];
      taps.clear();
      for (const Tap& outer : taps_[depth]) {
        for (const Tap& inner : along_) {
          taps.push_back(
              {outer.kernel * axis.kernel + inner.kernel, outer.input * axis.extent + inner.input});
        }
      }
      place(depth + 1, std::min(padded_taps, max_elements) * padded);
    }
  }

 private:
  /// Both list the taps along one axis, and return how many there are with those on the pads.
  int64_t gather(const WindowAxis& axis, int64_t at) {
    const int64_t start = at * axis.stride - axis.before;
    const auto taps_below = [&](int64_t limit) {
      return std::clamp<int64_t>(ceil_divide(limit - start, axis.dilation), 0, axis.kernel);
    };
    along_.clear();
    for (int64_t tap = taps_below(0), end = taps_below(axis.extent); tap < end; ++tap)
      along_.push_back({tap, start + tap * axis.dilation});
    return taps_below(axis.extent + std::max<int64_t>(axis.after, 0));
  }

  int64_t scatter(const WindowAxis& axis, int64_t at) {
    along_.clear();
    for (int64_t tap = 0; tap < axis.kernel; ++tap) {
      const int64_t reach = at + axis.before - tap * axis.dilation;
      if (reach >= 0 && reach % axis.stride == 0 && reach / axis.stride < axis.extent)
        along_.push_back({tap, reach / axis.stride});
    }
    return axis.kernel;
  }

  const Window& window_;
  const std::function<void(const Placement&)>& visit_;
  std::vector<std::vector<Tap>> taps_;  ///< Over the first so many axes.
  std::vector<Tap> along_;
  int64_t position_ = 0;
};

}  // namespace

Window::Window(const Call& call, Sliding how, const Shape& kernel) : sliding(how) {
  const Shape& input = call.input(0).shape();
  call.require(input.size() > 2, "W1");
  const size_t count = input.size() - 2;
  call.require(kernel.size() == count, "W2");
  const Shape strides = settings(call, "strides", count, 1);
  const Shape dilations = settings(call, "dilations", count, 1);
  const Shape pads = settings(call, "pads", 2 * count, 0);
  const std::string& auto_pad = call.text("auto_pad");
  if (auto_pad != "NOTSET" && call.has("pads")) {
    // Exporters write pads of 0 beside auto_pad.
    call.require(std::ranges::max(pads) == 0, "W5");
    standing = Standing::unsettled;
  }
  for (size_t i = 0; i < count; ++i) {
    call.require(kernel[i] > 0, "W3");
    call.require(kernel[i] <= largest_setting, "W4");
    axes.push_back({input[i + 2], kernel[i], strides[i], dilations[i], pads[i], pads[count + i]});
  }
  if (how == Sliding::transposed) fit_transposed(call, axes, auto_pad);
  // "Less than the corresponding stride/dilation" may mean less than the stride in any case.
  for (size_t i = 0; how == Sliding::transposed && call.has("output_padding") && i < count; ++i) {
    if (call.integers("output_padding")[i] >= strides[i]) standing = Standing::unsettled;
  }
  for (WindowAxis& axis : axes) {
    if (how != Sliding::transposed)
      fit_forward(axis, auto_pad, how == Sliding::pool && call.integer("ceil_mode") != 0);
    // Only a convolution's text has no formula for the pads, so none that can be negative.
    if (how == Sliding::convolution) axis.after = std::max<int64_t>(axis.after, 0);
    if (axis.output == 0 || axis.extent == 0 || axis.after < 0)
      standing = std::max(standing, Standing::unsettled);
    if (axis.output < 0) standing = Standing::trapping;
    axis.output = std::max<int64_t>(axis.output, 0);
  }
}

Window::Window(const Shape& input) {
  for (const int64_t extent : std::span(input).subspan(2)) axes.push_back({extent, extent});
  if (size(&WindowAxis::extent) == 0) standing = Standing::unsettled;
}

int64_t Window::size(int64_t WindowAxis::* field) const {
  Shape factors;
  for (const WindowAxis& axis : axes) factors.push_back(axis.*field);
  return element_count(factors);
}

Shape Window::output_shape(int64_t batch, int64_t channels) const {
  Shape shape{batch, channels};
  for (const WindowAxis& axis : axes) shape.push_back(axis.output);
  return shape;
}

std::vector<Window> Window::readings() const {
  std::vector<Window> all{*this};
  if (std::ranges::none_of(axes, [](const WindowAxis& axis) { return axis.after < 0; })) return all;
  for (const auto half : {ceil_divide, floor_divide}) {
    for (WindowAxis& axis : all.emplace_back(*this).axes) {
      if (axis.after >= 0) continue;
      axis.before = half(axis.after, 2);
      axis.after -= axis.before;
    }
  }
  return all;
}

void Window::for_each_placement(const std::function<void(const Placement&)>& visit) const {
  if (size(&WindowAxis::output) > 0) Placer(*this, visit).place(0, 1);
}

}  // namespace opconform::ops
