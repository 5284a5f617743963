#include "ops/reduction/reduction.hpp"
#include "oracles/interval.hpp"

namespace opconform::ops {
namespace {

oracles::Slices rows_of(const Call& call) {
  const Tensor& input = call.input(0);
  const auto axis = oracles::resolve_axis(call.integer("axis"), input.rank());
  call.require(axis.has_value(), "C1");
  std::vector<bool> along(input.shape().size());
  along[*axis] = true;
  return {input.shape(), along};
}

template <class Real>
void expect_softmax(const Call& call, Output& output) {
  using Value = oracles::Interval<Real>;
  const Tensor& input = call.input(0);
  const oracles::Arithmetic<Real> math(input.dtype(), call.allowances());
  if (input.size() == 0) return;
  std::vector<Value> powers;
  for_each_slice(rows_of(call), [&](int64_t /*row*/, auto offsets) {
    double largest = -infinity;
    bool has_nan = false;
    offsets([&](int64_t i) {
      largest = std::max(largest, input.real(i));
      has_nan = has_nan || std::isnan(input.real(i));
    });
    if (!std::isfinite(largest) || has_nan) {
      const bool indeterminate = largest == infinity || !has_nan;
      return offsets([&](int64_t i) {
        output.expect(i,
                      indeterminate ? Acceptable::anything() : Acceptable::exactly(not_a_number));
      });
    }
    powers.clear();
    offsets([&](int64_t i) {
      const double x = input.real(i);
      if (x == -infinity || x == largest)
        return powers.push_back(Value::exactly(x == largest ? 1 : 0));
      // The subtraction rounds once. Kernels that go through exp2 then round a factor and a
      // product.
      powers.push_back(math.exp(math.widen(Value::exactly(Real{x} - largest), 1.5)));
    });
    const Value total = math.sum(powers);
    auto power = powers.begin();
    offsets([&](int64_t i) {
      const Value share = math.tail(math.divide(*power++, total), 4 * math.working().min_normal);
      output.expect(i, math.acceptable(math.not_negative(share)));
    });
  });
}

Number spread_of(const Call& call) {
  const Tensor& input = call.input(0);
  double least = infinity;
  double greatest = -infinity;
  for (int64_t i = 0; i < input.size(); ++i) {
    least = std::fmin(least, input.real(i));
    greatest = std::fmax(greatest, input.real(i));
  }
  return greatest > least ? Number{greatest} - least : 0;
}

Marks propagate_along_rows(const Call& call, const std::vector<Marks>& inputs) {
  const oracles::Slices rows = rows_of(call);
  const Marks of_rows = marks_of_slices(rows, inputs[0]);
  Marks marks(inputs[0].size());
  for_each_slice(rows, [&](int64_t row, auto offsets) {
    offsets([&](int64_t i) { marks[static_cast<size_t>(i)] = of_rows[static_cast<size_t>(row)]; });
  });
  return marks;
}

}  // namespace

void add_softmax(Catalog& catalog) {
  OpSpec spec =
      onnx_op("softmax", "Softmax", "exp(x) / sum(exp(x)) along an axis", dtypes::floats());
  spec.verdict =
      "Within what exp(x - max) / sum(exp(x - max)) can give when each step rounds, in float32 for "
      "16-bit floats. A NaN makes its row NaN; a row with +inf, or all -inf, is unspecified. "
      "Unless "
      "--strict, results near the least normal number need only absolute accuracy, and a row in "
      "which x - max overflows is unspecified.";
  spec.inputs = {{"input"}};
  spec.attributes = {{"axis", int64_t{-1}}};
  spec.rules = {{"C1", "axis lies in [-rank, rank)", [](Draw& draw) {
                   draw.set("axis", missing_axis(draw, draw.call().inputs[0]->tensor.rank()));
                   return true;
                 }}};
  spec.features = {
      {"terms", "the extent of the axis", [](const Call& call) { return rows_of(call).length(); }},
      {"spread", "the greatest element of the input less the least", spread_of}};
  spec.draw = [](Draw& draw) {
    // Where exp overflows or vanishes, if the maximum is not taken off.
    static constexpr std::array thresholds{11.09, 88.73, 103.98, 709.79, 745.14};
    const Shape shape = draw.shape({.least_rank = 1, .axis_feature = "terms"});
    const int rank = static_cast<int>(shape.size());
    const bool sets_axis = draw.present("axis");
    const int64_t axis = sets_axis ? draw.axis("axis", rank) : -1;
    if (sets_axis) draw.set("axis", axis);
    draw.data(shape, {.thresholds = thresholds,
                      .terms = shape[*oracles::resolve_axis(axis, rank)],
                      .seeks_maximum = true});
  };
  spec.signature = [](const Call& call) {
    rows_of(call);
    return like_input(call);
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    oracles::with_wider_type(outputs[0].dtype(),
                             [&]<class Real>() { expect_softmax<Real>(call, outputs[0]); });
  };
  spec.propagate = propagate_along_rows;
  spec.in_place = true;
  spec.tolerates = {{"flushed_subnormals", "the tail needs only absolute accuracy"}};
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
