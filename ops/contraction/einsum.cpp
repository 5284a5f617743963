#include "ops/contraction/equation.hpp"
#include "ops/contraction/equation_drawing.hpp"
#include "oracles/contraction.hpp"

namespace opconform::ops {
namespace {

/// How many intermediate tensors there are when each operand is first summed over the subscripts
/// that are its own, and the operands are then contracted in pairs.
int64_t intermediates(const Call& call, const Equation& equation) {
  const auto operands = static_cast<int64_t>(call.input_count());
  const int64_t lone = std::ranges::count(equation.summed, 1, &Subscript::operands);
  return operands == 1 ? 0 : operands - 2 + std::min(lone, operands);
}

/// What those intermediates add to the bound: each is stored in the dtype, and may leave its range
/// where the result does not.
class Staging {
 public:
  Staging(const Call& call, int64_t stages, int64_t terms, oracles::SumBound& bound)
      : stages_(stages) {
    const DType dtype = call.input(0).dtype();
    if (stages == 0 || is_integral(dtype)) return;
    const FloatFormat& format = info(dtype).format;
    Number quantum = 1;
    Number finest = 1;
    Number largest = 1;
    bool has_non_finite = false;
    for (size_t operand = 0; operand < call.input_count(); ++operand) {
      const Tensor& tensor = call.input(operand);
      const oracles::Granularity grain(tensor);
      quantum *= grain.quantum;
      finest *= std::min<Number>(grain.quantum, 1);
      largest *= std::max<Number>(grain.largest, 1);
      for (int64_t i = 0; i < tensor.size() && terms == 0; ++i)
        has_non_finite = has_non_finite || !std::isfinite(tensor.real(i));
    }
    bound.refine_quantum(quantum);
    const bool tf32 = call.allowances().tf32 && dtype == DType::float32;
    const double unit = tf32 ? 2 * oracles::tf32_format.epsilon : format.unit_roundoff();
    relative_ = oracles::accumulated_error(stages, unit);
    exact_below_ = quantum / unit;
    const double tiny =
        call.allowances().flush_subnormals || tf32 ? format.min_normal : format.min_subnormal();
    if (finest < tiny) underflow_ = tiny * largest * (stages + 1);
    may_overflow_ = has_non_finite || 2 * largest * std::max<int64_t>(terms, 1) > format.max;
  }

  template <class Real>
  void apply(oracles::Terms<Real>& terms) const {
    if (stages_ == 0) return;
    if (terms.magnitude > exact_below_) terms.slack = relative_ * terms.magnitude;
    if (underflow_ > 0) terms.slack += static_cast<Real>(terms.nonzero * underflow_);
    // (a + b) inf need not be NaN where a inf + b inf is.
    terms.may_overflow = terms.may_overflow || may_overflow_ || terms.non_finite != 0;
  }

 private:
  int64_t stages_;
  double relative_ = 0;
  Number exact_below_ = 0;
  Number underflow_ = 0;  ///< What one term can lose to it.
  bool may_overflow_ = false;
};

/// One operand, ready to be read in the order of the sums.
template <class Real>
struct Operand {
  Operand(const Tensor& tensor, const Equation& equation, size_t slot)
      : values(static_cast<size_t>(tensor.size())),
        offsets(static_cast<size_t>(element_count(extents_of(equation.summed)))),
        start(walk_over(equation.kept, slot)) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = tensor.as<Real>(static_cast<int64_t>(i));
    Walk within = walk_over(equation.summed, slot);
    for (int64_t& offset : offsets) {
      offset = within.offset();
      within.advance();
    }
  }

  Real factor(size_t term) const {
    return values[static_cast<size_t>(start.offset() + offsets[term])];
  }

  std::vector<Real> values;
  Shape offsets;  ///< Of each term of a sum, from its start.
  Walk start;
};

template <class Real>
void expect_sums(const Call& call, Output& output) {
  const Equation equation(call);
  std::vector<Operand<Real>> operands;
  for (size_t slot = 0; slot < call.input_count(); ++slot)
    operands.emplace_back(call.input(slot), equation, slot);
  const size_t count = operands[0].offsets.size();
  const bool multiplies = operands.size() > 1;
  oracles::Contraction contraction(call.input(0), call.input(operands.size() - 1),
                                   call.allowances());
  oracles::SumBound bound =
      multiplies ? contraction.bound() : oracles::SumBound(call.input(0), call.allowances());
  const Staging staging(call, intermediates(call, equation), static_cast<int64_t>(count), bound);
  for (int64_t index = 0; index < output.size(); ++index) {
    oracles::Terms<Real> terms;
    // Nothing can change a NaN, and arithmetic on it is very slow in extended precision.
    for (size_t term = 0; term < count && !std::isnan(terms.non_finite); ++term) {
      Real product = operands[0].factor(term);
      for (size_t slot = 1; slot + 1 < operands.size(); ++slot)
        product *= operands[slot].factor(term);
      if (multiplies) {
        contraction.add_product(terms, product, operands.back().factor(term));
      } else {
        terms.add(product);
      }
    }
    staging.apply(terms);
    bound.expect(output, index, terms);
    for (Operand<Real>& operand : operands) operand.start.advance();
  }
}

std::string equation_of(Draw& draw) {
  return std::get<std::string>(*find_value(draw.call().attributes, "equation"));
}

bool break_term_count(Draw& draw) {
  draw.set("equation", "a," + equation_of(draw));
  return true;
}

bool break_rank(Draw& draw) {
  Shape shape = draw.call().inputs[0]->tensor.shape();
  if (shape.empty() || draw.chance("too_many_axes", 0.5)) {
    shape.push_back(1);
  } else {
    shape.pop_back();
  }
  draw.reshape_input(0, shape);
  return true;
}

bool break_extent(Draw& draw) {
  Shape shape = draw.call().inputs[0]->tensor.shape();
  if (shape.empty()) return false;
  shape.back() += 2;
  draw.reshape_input(0, shape);
  return true;
}

bool break_output(Draw& draw) {
  const std::string equation = equation_of(draw);
  draw.set("equation",
           equation +
               (draw.chance("repeated_output", 0.5) && !equation.empty() ? equation.back() : 'z'));
  return true;
}

spec::DerivedFeature feature(const char* name, const char* meaning, auto of) {
  return {name, meaning,
          [of](const Call& call) -> Number { return std::invoke(of, Equation(call)); }};
}

}  // namespace

void add_einsum(Catalog& catalog) {
  OpSpec spec =
      onnx_op("einsum", "Einsum", "sums of products, in Einstein's notation", dtypes::numbers());
  std::erase(spec.dtypes, DType::bfloat16);
  spec.verdict =
      std::string(oracles::sum_verdict) +
      " A kernel may contract in pairs and store each intermediate in the dtype. What only "
      "NumPy defines may be refused: capitals, a stretched letter, an ellipsis that is "
      "summed or of unequal ranks.";
  spec.inputs = {InputSpec::many("inputs")};
  spec.attributes = {
      {.name = "equation", .by_default = "", .presence = required, .is_free_text = true}};
  spec.rules = {{"C1", "the inputs have one dtype"},
                {"C2", "a term has only letters, spaces and at most one ellipsis"},
                {"C3", "there is one term for each input", break_term_count},
                {"C4", "a term names each axis of its input", break_rank},
                {"C5", "the axes that one subscript names have one extent, or in another input 1",
                 break_extent},
                {"C6", "each letter of the output is in some input's term, and in the output once",
                 break_output}};
  spec.features = {
      {"operands", "how many inputs there are",
       [](const Call& call) { return call.input_count(); }},
      {"intermediates", "the tensors between the inputs and the output, when contracting in pairs",
       [](const Call& call) { return intermediates(call, Equation(call)); }},
      feature("terms", "in each sum",
              [](const Equation& equation) { return element_count(extents_of(equation.summed)); }),
      feature("implicit", "1 if the equation has no arrow, else 0", &Equation::is_implicit),
      feature("elided_axes", "how many axes the ellipsis stands for", &Equation::elided_axes),
      feature("uneven_ellipses", "1 if two of them stand for unequal counts of axes, else 0",
              &Equation::has_uneven_ellipses),
      feature("diagonals", "how often a letter is repeated within a term", &Equation::diagonals),
      feature("stretched_axes", "how many axes of extent 1 are broadcast",
              &Equation::stretched_axes)};
  spec.draw = draw_einsum;
  spec.signature = [](const Call& call) -> Signature {
    const DType dtype = call.input(0).dtype();
    for (size_t slot = 1; slot < call.input_count(); ++slot)
      call.require(call.input(slot).dtype() == dtype, "C1");
    const Equation equation(call);
    return {{{dtype, extents_of(equation.kept)}}, equation.standing};
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    if (outputs[0].size() == 0) return;
    oracles::with_wider_type(outputs[0].dtype(),
                             [&]<class Real>() { expect_sums<Real>(call, outputs[0]); });
  };
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
