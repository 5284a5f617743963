#include "ops/vocabulary.hpp"
#include "oracles/contraction.hpp"
#include "oracles/interval.hpp"

namespace opconform::ops {
namespace {

oracles::MatrixProduct read_product(const Call& call) {
  const Tensor& a = call.input(0);
  const Tensor& b = call.input(1);
  const Tensor* c = call.optional_input(2);
  call.require(a.dtype() == b.dtype() && (!c || c->dtype() == a.dtype()), "C1");
  call.require(a.rank() == 2 && b.rank() == 2, "C2");
  const bool turns_a = call.integer("transA") != 0;
  const bool turns_b = call.integer("transB") != 0;
  const oracles::MatrixProduct product{.m = a.shape()[turns_a],
                                       .k = a.shape()[!turns_a],
                                       .n = b.shape()[!turns_b],
                                       .left_transposed = turns_a,
                                       .right_transposed = turns_b};
  call.require(product.k == b.shape()[turns_b], "C3");
  const Shape output{product.m, product.n};
  call.require(!c || oracles::broadcast_shapes(c->shape(), output) == output, "C4");
  return product;
}

/// alpha or beta.
struct Factor {
  Factor(const Call& call, const char* name) : value(call.real(name)) {
    const DType dtype = call.input(0).dtype();
    quantum = oracles::Granularity(Tensor::scalar(DType::float64, value)).quantum;
    if (is_integral(dtype)) {
      settled = value == std::trunc(value) && std::abs(value) <= 0x1p24;
      return;
    }
    const auto held = oracles::Arithmetic<double>(dtype, {}).constant(value);
    settled = std::isfinite(value) && !held.overflowed;
    doubt = std::max(held.high - value, value - held.low);
  }

  double value;
  Number quantum;
  double doubt = 0;  ///< How far a kernel's copy may be off, in the dtype that it holds it in.
  bool settled;
};

/// Multiplies a sum by alpha, which a kernel may apply to either operand, or to any partial sum.
class Scaling {
 public:
  Scaling(const Call& call, const Factor& alpha, oracles::SumBound& bound) : alpha_(alpha) {
    const DType dtype = call.input(0).dtype();
    if (is_integral(dtype) || alpha.value == 1) return;
    const FloatFormat& working = oracles::working_format(dtype, call.allowances());
    const oracles::Granularity a(call.input(0));
    const oracles::Granularity b(call.input(1));
    const Number size = std::abs(alpha.value);
    const Number finest =
        std::min({a.quantum * b.quantum, alpha.quantum * a.quantum, alpha.quantum * b.quantum});
    const double tiny =
        call.allowances().flush_subnormals ? working.min_normal : working.min_subnormal();
    bound.refine_quantum(alpha.doubt > 0 ? 0 : alpha.quantum * a.quantum * b.quantum);
    if (finest < tiny) underflow_ = tiny * (a.largest + b.largest + size);
    operand_overflows_ = size * std::max(a.largest, b.largest) > working.max;
    largest_ = working.max;
  }

  template <class Real>
  void apply(oracles::Terms<Real>& terms, const oracles::SumBound& bound) const {
    if (alpha_.value == 1) return;
    if (operand_overflows_ ||
        (largest_ < infinity && terms.magnitude + bound.error(terms) > largest_))
      terms.may_overflow = true;
    if (alpha_.value == 0) {
      // BLAS then leaves the operands unread, where the formula makes NaN of an infinity.
      terms = {.may_overflow = terms.may_overflow || terms.non_finite != 0};
      return;
    }
    // An operand that alpha takes to zero makes NaN of an infinity in the other.
    if (underflow_ > 0 && terms.non_finite != 0) terms.may_overflow = true;
    terms.slack = alpha_.doubt * terms.magnitude + static_cast<Real>(terms.nonzero * underflow_);
    terms.sum *= alpha_.value;
    terms.non_finite *= alpha_.value;
    terms.magnitude *= std::abs(alpha_.value);
    terms.flushable *= std::abs(alpha_.value);
    if (terms.nonzero > 0) ++terms.nonzero;
  }

 private:
  const Factor& alpha_;
  Number underflow_ = 0;  ///< What one term can lose to it.
  bool operand_overflows_ = false;
  double largest_ = infinity;
};

void expect_gemm(const Call& call, Outputs outputs) {
  Output& output = outputs[0];
  const Tensor* c = call.optional_input(2);
  const Factor alpha(call, "alpha");
  const Factor beta(call, "beta");
  if (!alpha.settled || (c && !beta.settled)) return output.unspecified(output.size());
  oracles::Contraction contraction(call.input(0), call.input(1), call.allowances());
  oracles::SumBound& bound = contraction.bound();
  const Scaling scaling(call, alpha, bound);
  if (c) bound.refine_quantum(beta.doubt > 0 ? 0 : beta.quantum * oracles::Granularity(*c).quantum);
  Walk addend(output.shape(), oracles::broadcast_strides(c ? c->shape() : Shape(), output.shape()));
  oracles::with_wider_type(output.dtype(), [&]<class Real>() {
    contraction.for_each_sum<Real>(
        read_product(call), [&](int64_t index, oracles::Terms<Real>& terms) {
          scaling.apply(terms, bound);
          const Real value = c ? c->as<Real>(addend.offset()) : 0;
          addend.advance();
          if (beta.value == 0) {
            terms.may_overflow = terms.may_overflow || !std::isfinite(value);
          } else if (value != 0) {
            contraction.add_product<Real>(terms, value, beta.value);
            if (std::isfinite(value)) terms.slack += beta.doubt * std::abs(value);
          }
          bound.expect(output, index, terms);
        });
  });
}

void draw_factor(Draw& draw, const char* name) {
  if (!is_integral(draw.dtype())) {
    draw.real_attribute(name, 1, {1, 0, 0.5, 2, -1, 0.25, 0.35, 3, -2});
  } else if (draw.present(name)) {
    draw.set(name,
             static_cast<double>(draw.integer(name, info(draw.dtype()).lowest < 0 ? -2 : 0, 3)));
  }
}

void draw_gemm(Draw& draw) {
  // The batch axes that come with it go unused.
  const auto [batch, m, k, n] = draw.contraction();
  const bool turns_a = draw.flag("transA", false);
  const bool turns_b = draw.flag("transB", false);
  draw.data(turns_a ? Shape{k, m} : Shape{m, k}, {.terms = k});
  draw.data(turns_b ? Shape{n, k} : Shape{k, n}, {.terms = k, .never_sparse = true});
  if (draw.present("c", 0.8))
    draw.data(draw.broadcastable_to({m, n}, 2), {.terms = k, .never_sparse = true});
  draw_factor(draw, "alpha");
  draw_factor(draw, "beta");
}

bool break_rank(Draw& draw) {
  Shape shape = draw.call().inputs[0]->tensor.shape();
  shape.push_back(1);
  draw.reshape_input(0, shape);
  return true;
}

bool break_inner_extent(Draw& draw) {
  const Shape& shape = draw.call().inputs[0]->tensor.shape();
  draw.reshape_input(0, {shape[0] + 2, shape[1] + 2});
  return true;
}

bool break_addend(Draw& draw) {
  const auto& inputs = draw.call().inputs;
  if (inputs.size() < 3) return false;
  draw.reshape_input(2, {std::ranges::max(inputs[1]->tensor.shape()) + 2});
  return true;
}

}  // namespace

void add_gemm(Catalog& catalog) {
  OpSpec spec = onnx_op("gemm", "Gemm", "alpha a b + beta c, with either matrix transposed",
                        dtypes::floats() + dtypes::wide_integers());
  spec.verdict =
      "As a sum of products and beta c, with alpha applied at any step: within the worst case for "
      "any order of adding, and exact where no partial sum can round. A factor of 0 may skip its "
      "operands, as in BLAS, or make NaN of their infinities. Integers are exact, and unspecified "
      "if some order overflows or a factor is no integer.";
  spec.inputs = {{"a"}, {"b"}, {"c", Role::data, true}};
  spec.attributes = {{"alpha", 1.0},
                     {"beta", 1.0},
                     AttributeSpec::flag("transA", false),
                     AttributeSpec::flag("transB", false)};
  spec.rules = {{"C1", "a, b and c have one dtype"},
                {"C2", "a and b are matrices", break_rank},
                {"C3", "the inner extents are equal", break_inner_extent},
                {"C4", "c broadcasts to the shape of the product", break_addend}};
  spec.features = {
      {"m", "rows of the product", [](const Call& call) { return read_product(call).m; }},
      {"k", "the inner extent", [](const Call& call) { return read_product(call).k; }},
      {"n", "columns of the product", [](const Call& call) { return read_product(call).n; }}};
  spec.draw = draw_gemm;
  spec.signature = [](const Call& call) -> Signature {
    const oracles::MatrixProduct product = read_product(call);
    return {{{call.input(0).dtype(), {product.m, product.n}}}};
  };
  spec.reference = expect_gemm;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
