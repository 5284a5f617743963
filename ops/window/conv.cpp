#include "ops/window/convolution.hpp"
#include "oracles/readings.hpp"

namespace opconform::ops {
namespace {

/// What `fast_convolution` adds to the bound. A Winograd or FFT kernel mixes all of a tile, or all
/// of an image, into each result, so its error goes with the operands' norms and not with the terms
/// of one sum.
class TransformError {
 public:
  TransformError(const Call& call, const Convolution& geometry, const Convolver& operands)
      : geometry_(geometry) {
    // Winograd's F(6x6, 3x3), the largest tile in use, amplifies rounding some hundreds of times.
    constexpr double amplification = 1024;
    const FloatFormat& working = oracles::working_format(call.input(0).dtype(), {});
    relative_ = (amplification + static_cast<double>(geometry.channels)) * working.unit_roundoff();
    underflow_ = amplification * working.min_subnormal();
    safe_ = working.max / amplification;
    for (int64_t item = 0; item < geometry.batch; ++item) {
      for (int64_t group = 0; group < geometry.groups; ++group)
        images_.push_back(norm(operands.image(item, group)));
    }
    for (int64_t map = 0; map < geometry.output_channels(); ++map)
      filters_.push_back(norm(operands.filter(map)));
  }

  template <class Real>
  void add_to(oracles::Terms<Real>& terms, int64_t item, int64_t map) const {
    const Norm& x = images_[static_cast<size_t>(item * geometry_.groups + map / geometry_.maps)];
    const Norm& w = filters_[static_cast<size_t>(map)];
    terms.slack +=
        static_cast<Real>(relative_ * x.finite * w.finite + underflow_ * (1 + x.finite + w.finite));
    if (x.has_others || w.has_others || std::max({x.finite, w.finite, x.finite * w.finite}) > safe_)
      terms.may_overflow = true;
  }

 private:
  struct Norm {
    Number finite = 0;  ///< Euclidean, of the finite values.
    bool has_others = false;
  };

  static Norm norm(std::span<const double> values) {
    Norm result;
    for (const double value : values) {
      if (std::isfinite(value)) {
        result.finite += Number{value} * value;
      } else {
        result.has_others = true;
      }
    }
    result.finite = std::sqrt(result.finite);
    return result;
  }

  const Convolution& geometry_;
  double relative_, underflow_, safe_;
  std::vector<Norm> images_, filters_;
};

void expect_convolution(const Call& call, const ConvolutionForm& form, Outputs outputs) {
  if (outputs[0].size() == 0) return;
  const Convolution geometry(call, form);
  const Tensor* bias = call.optional_input(2);
  oracles::Contraction contraction(call.input(0), call.input(1), call.allowances());
  if (bias != nullptr) contraction.bound().refine_quantum(oracles::Granularity(*bias).quantum);
  const Convolver operands(geometry, contraction, call.input(0), call.input(1));
  std::optional<TransformError> transforms;
  if (call.allowances().fast_convolution && geometry.window.size(&WindowAxis::kernel) > 1)
    transforms.emplace(call, geometry, operands);

  const std::vector<Window> readings = geometry.window.readings();
  oracles::expect_some_reading(
      outputs, call.allowances(), readings.size(), [&](size_t reading, Outputs results) {
        oracles::with_wider_type(results[0].dtype(), [&]<class Real>() {
          operands.for_each_sum<Real>(
              readings[reading],
              [&](int64_t index, int64_t item, int64_t map, oracles::Terms<Real>& terms) {
                if (bias != nullptr) contraction.add_product<Real>(terms, bias->real(map), 1);
                if (transforms) transforms->add_to(terms, item, map);
                contraction.bound().expect(results[0], index, terms);
              });
        });
      });
}

OpSpec convolution(OpSpec spec, Sliding sliding) {
  const ConvolutionForm form{.sliding = sliding, .bias = 2};
  spec.verdict =
      "As a sum of products and the bias: within the worst case for any order of adding, and exact "
      "where no partial sum can round. An infinite weight over a pad may give NaN. A call whose "
      "input or output has an empty spatial axis may be refused.";
  spec.inputs = {{"x"}, {"w"}, {"b", Role::data, true}};
  spec.rules = {{"C1", "x, w and b have one dtype"}};
  declare_convolution(spec, form);
  spec.draw = [sliding](Draw& draw) {
    const ConvolutionShapes shapes = draw_convolution(draw, sliding);
    draw.data(shapes.x, {.terms = shapes.terms});
    draw.data(shapes.w, {.terms = shapes.terms, .never_sparse = true});
    if (draw.present("b", 0.6))
      draw.data({shapes.output_channels}, {.terms = shapes.terms, .never_sparse = true});
  };
  spec.signature = [form](const Call& call) {
    const DType dtype = call.input(0).dtype();
    const Tensor* bias = call.optional_input(2);
    call.require(call.input(1).dtype() == dtype && (!bias || bias->dtype() == dtype), "C1");
    return Convolution(call, form).signature(dtype);
  };
  spec.reference = [form](const Call& call, Outputs outputs) {
    expect_convolution(call, form, outputs);
  };
  return spec;
}

}  // namespace

void add_conv(Catalog& catalog) {
  catalog.add(
      convolution(onnx_op("conv", "Conv", "slides filters over the spatial axes", dtypes::floats()),
                  Sliding::convolution));
  OpSpec transposed =
      convolution(onnx_op("conv_transpose", "ConvTranspose",
                          "spreads each element over a window of the output", dtypes::floats()),
                  Sliding::transposed);
  transposed.verdict +=
      " So may one whose automatic pads come out negative; they may go to the end, or half to each "
      "side.";
  catalog.add(std::move(transposed));
}

}  // namespace opconform::ops
