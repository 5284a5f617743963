// Where the windows of a convolution or a pool lie on a tensor of shape [batch, channels, ...].
#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

enum class Sliding : uint8_t {
  pool,
  convolution,
  transposed,  ///< The window slides over the output, and each input element is spread across it.
};

/// One spatial axis.
struct WindowAxis {
  int64_t extent = 1;  ///< Of the input.
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t before = 0;
  int64_t after = 0;  ///< Negative where a formula for automatic padding comes out so.
  int64_t output = 1;

  int64_t span() const { return (kernel - 1) * dilation + 1; }
  /// How far the window can move within the padded input; negative if it does not fit.
  int64_t room() const { return extent + before + after - span(); }
  /// The extent of a transposed convolution before its pads are cut off.
  int64_t spread() const { return (extent - 1) * stride + span(); }
};

/// An element of the kernel and the element of the input under it, each as a row-major offset
/// over the spatial axes.
struct Tap {
  int64_t kernel;
  int64_t input;
};

/// What one position of the output draws on.
struct Placement {
  int64_t position;
  std::span<const Tap> taps;  ///< Those that fall on the input.
  int64_t padded_taps;        ///< How many fall on the input or its pads.
};

struct Window {
  /// Reads the attributes, and states the rules of `declare_window`.
  Window(const Call& call, Sliding how, const Shape& kernel);
  /// One window that covers all of the input.
  explicit Window(const Shape& input);

  /// The product of one field over the axes.
  int64_t size(int64_t WindowAxis::* field) const;
  Shape output_shape(int64_t batch, int64_t channels) const;

  /// Itself, and where automatic padding is negative, the other ways to share that out.
  std::vector<Window> readings() const;
  /// In the order of the output.
  void for_each_placement(const std::function<void(const Placement&)>& visit) const;

  Sliding sliding = Sliding::pool;
  std::vector<WindowAxis> axes;
  Standing standing = Standing::valid;
};

}  // namespace opconform::ops
