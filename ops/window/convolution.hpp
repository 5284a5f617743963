// What every convolution shares, in floats or quantised, forward or transposed.
#pragma once

#include "ops/window/geometry.hpp"
#include "oracles/contraction.hpp"

namespace opconform::ops {

/// Where an op has its inputs; x is the first.
struct ConvolutionForm {
  Sliding sliding = Sliding::convolution;
  size_t weights = 1;
  std::optional<size_t> bias;
};

/// A call's geometry. Making one states the rules of `declare_convolution`.
struct Convolution {
  Convolution(const Call& call, const ConvolutionForm& form);

  int64_t output_channels() const { return groups * maps; }
  Signature signature(DType dtype) const {
    return {{{dtype, window.output_shape(batch, output_channels())}}, window.standing};
  }

  Window window;
  int64_t batch, groups;
  int64_t channels, maps;  ///< Of the input and of the output, in each group.
};

/// Takes the index of an output element, its image and its channel, and its terms.
template <class Real>
using ConvolvedVisitor = std::function<void(int64_t, int64_t, int64_t, oracles::Terms<Real>&)>;

/// The operands of a convolution, laid out so that the channels of one tap lie together.
class Convolver {
 public:
  /// `contraction` is that of `x` and `w`.
  Convolver(const Convolution& geometry, const oracles::Contraction& contraction, const Tensor& x,
            const Tensor& w);

  /// Visits every element of the output, without its bias. Pads count as zeros, or not at all.
  template <class Real>
  void for_each_sum(const Window& window, const ConvolvedVisitor<Real>& visit) const;

  /// All that one output channel of one image is computed from.
  std::span<const double> image(int64_t index, int64_t group) const;
  std::span<const double> filter(int64_t map) const;

 private:
  /// Equal parts, each [position, channel].
  struct Packed {
    std::vector<double> values;
    size_t part_size = 0;
    std::vector<uint8_t> irregular;   ///< For each part: whether it needs careful arithmetic.
    std::vector<uint8_t> non_finite;  ///< Likewise, whether it has an infinity or a NaN.
  };
  Packed pack(const Tensor& tensor, int64_t parts, int64_t positions, auto offset_of_channel) const;

  const Convolution& geometry_;
  const oracles::Contraction& contraction_;
  Packed images_;
  Packed filters_;
};

/// Declares the attributes, rules and features.
void declare_convolution(OpSpec& spec, const ConvolutionForm& form);

/// The shapes of a drawn convolution, whose attributes are set.
struct ConvolutionShapes {
  Shape x, w;
  int64_t output_channels;
  int64_t terms;  ///< In one sum.
};
ConvolutionShapes draw_convolution(Draw& draw, Sliding sliding);

}  // namespace opconform::ops
