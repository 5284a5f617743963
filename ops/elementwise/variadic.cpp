#include "ops/elementwise/pointwise.hpp"
#include "oracles/interval.hpp"

namespace opconform::ops {
namespace {

/// Calls `visit(index, operands, got)` for each element of the output.
template <class Value>
void for_each_tuple(const Call& call, const Output& output, auto visit) {
  std::vector<oracles::BlockReader<Value>> readers;
  readers.reserve(call.input_count());
  for (size_t slot = 0; slot < call.input_count(); ++slot)
    readers.emplace_back(call.input(slot), output.shape());
  oracles::BlockReader<Value> results(output.got(), output.shape());
  std::vector<const Value*> blocks(readers.size());
  std::vector<Value> operands(readers.size());
  for (int64_t done = 0; done < output.size(); done += oracles::block_length) {
    const int64_t count = std::min(output.size() - done, oracles::block_length);
    for (size_t slot = 0; slot < readers.size(); ++slot) blocks[slot] = readers[slot].next(count);
    const Value* got = results.next(count);
    for (int64_t i = 0; i < count; ++i) {
      for (size_t slot = 0; slot < readers.size(); ++slot) operands[slot] = blocks[slot][i];
      visit(done + i, operands, got[i]);
    }
  }
}

template <class Order>
void expect_extremes(const Call& call, Outputs outputs) {
  Output& output = outputs[0];
  if (is_integral(output.dtype())) {
    return for_each_tuple<Int128>(call, output, [&](int64_t i, const auto& operands, Int128 got) {
      const Int128 extreme = std::ranges::max(operands, Order());
      if (!output.settles_integer(got, extreme)) output.expect_integer(i, extreme);
    });
  }
  for_each_tuple<double>(call, output, [&](int64_t i, const auto& operands, double got) {
    double extreme = operands[0];
    for (const double x : operands) {
      if (std::isnan(x)) return output.unspecified();
      extreme = std::max(extreme, x, Order());
    }
    if (!output.settles(got, equal_to(extreme))) output.expect(i, equal_to(extreme));
  });
}

Tensor all_operands(const Call& call) {
  int64_t count = 0;
  for (size_t slot = 0; slot < call.input_count(); ++slot) count += call.input(slot).size();
  Tensor all(call.input(0).dtype(), {count});
  for (size_t slot = 0; slot < call.input_count(); ++slot) {
    const Tensor& input = call.input(slot);
    if (input.size() > 0) all.copy(count -= input.size(), input, 0, input.size());
  }
  return all;
}

template <class Real>
void expect_sums(const Call& call, Output& output) {
  const oracles::SumBound bound(all_operands(call), call.allowances());
  for_each_tuple<double>(call, output, [&](int64_t i, const auto& operands, double /*got*/) {
    oracles::Terms<Real> terms;
    for (const double x : operands) {
      terms.add(x);
      if (call.allowances().flush_subnormals && output.format().is_subnormal(x))
        terms.flushable += std::abs(x);
    }
    bound.expect(output, i, terms);
  });
}

template <class Real>
void expect_means(const Call& call, Output& output) {
  using Value = oracles::Interval<Real>;
  const oracles::Arithmetic<Real> math(output.dtype(), call.allowances());
  const Value count = Value::exactly(static_cast<Real>(call.input_count()));
  std::vector<Value> terms;
  for_each_tuple<double>(call, output, [&](int64_t i, const auto& operands, double /*got*/) {
    double non_finite = 0;
    terms.clear();
    for (const double x : operands) {
      // A kernel may scale each term, rather than their sum.
      if (std::isfinite(x)) terms.push_back(math.widen(Value::exactly(x), 0.5));
      non_finite += std::isfinite(x) ? 0 : x;
    }
    const Value mean = math.divide(math.sum(terms), count);
    output.expect(i, non_finite == 0 || mean.overflowed ? math.acceptable(mean)
                                                        : Acceptable::exactly(non_finite));
  });
}

void draw_operands(Draw& draw) {
  const Shape shape = draw.shape();
  const bool small = element_count(shape) <= 4096;
  const int64_t count = draw.integer("operands", 1, 10, [&]() -> int64_t {
    return small && draw.random().chance(0.1)
               ? draw.random().between(5, 10)
               : 1 + draw.random().weighted({10, 55, 25, small ? 10 : 0});
  });
  const bool broadcast = draw.chance("broadcast", 0.55);
  for (int slot = 0; slot < count; ++slot)
    draw.data(broadcast ? draw.broadcastable_to(shape, slot) : shape);
}

OpSpec variadic(OpSpec spec, std::string_view verdict, void (*reference)(const Call&, Outputs)) {
  spec.verdict = verdict;
  spec.inputs = {InputSpec::many("data")};
  spec.rules = {{"C1", "the inputs have one dtype"},
                {"C2", "their shapes broadcast", [](Draw& draw) {
                   return draw.call().inputs.size() > 1 && break_broadcast(draw, 0);
                 }}};
  spec.features = {broadcast_feature(),
                   {"operands", "how many inputs there are",
                    [](const Call& call) { return call.input_count(); }}};
  spec.draw = draw_operands;
  spec.signature = [](const Call& call) {
    const DType dtype = call.input(0).dtype();
    for (size_t slot = 1; slot < call.input_count(); ++slot)
      call.require(call.input(slot).dtype() == dtype, "C1");
    return Signature{{{dtype, common_shape(call, "C2")}}};
  };
  spec.reference = reference;
  spec.tolerates = {{"swapped_operands", "it commutes, but for the sign of a zero"}};
  spec.propagate = propagate_elementwise;
  return spec;
}

}  // namespace

void add_variadic(Catalog& catalog) {
  const char* of_extremes =
      "Exact; a zero has either sign. Where an input is NaN it is unspecified.";
  catalog.add(variadic(
      onnx_op("max", "Max", "the greatest of the inputs, element by element", dtypes::numbers()),
      of_extremes, expect_extremes<std::less<>>));
  catalog.add(variadic(
      onnx_op("min", "Min", "the least of the inputs, element by element", dtypes::numbers()),
      of_extremes, expect_extremes<std::greater<>>));
  catalog.add(variadic(
      onnx_op("sum", "Sum", "the sum of the inputs, element by element", dtypes::floats()),
      oracles::sum_verdict, [](const Call& call, Outputs outputs) {
        oracles::with_wider_type(outputs[0].dtype(),
                                 [&]<class Real>() { expect_sums<Real>(call, outputs[0]); });
      }));
  catalog.add(variadic(
      onnx_op("mean", "Mean", "the mean of the inputs, element by element", dtypes::floats()),
      "Within what a sum in any order and a division can give; unspecified if the sum can "
      "overflow.",
      [](const Call& call, Outputs outputs) {
        oracles::with_wider_type(outputs[0].dtype(),
                                 [&]<class Real>() { expect_means<Real>(call, outputs[0]); });
      }));
}

}  // namespace opconform::ops
