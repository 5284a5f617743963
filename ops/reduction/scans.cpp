#include "ops/reduction/slices.hpp"
#include "ops/reduction/summands.hpp"
#include "ops/reduction/tame.hpp"
#include "oracles/product.hpp"

namespace opconform::ops {
namespace {

Rows scanned_rows(const Call& call) {
  const Tensor& given = call.input(1);
  call.require(
      given.rank() == 0 && (given.dtype() == DType::int32 || given.dtype() == DType::int64), "C1");
  const auto axis = oracles::resolve_axis(given.integers()[0], call.input(0).rank());
  call.require(axis.has_value(), "C2");
  return {call.input(0).shape(), *axis};
}

/// For each row: `state = start()`, then `take(state, i)` and `give(state, i)` for each element.
void scan(const Call& call, auto start, auto take, auto give) {
  const Rows rows = scanned_rows(call);
  const bool exclusive = call.integer("exclusive") != 0;
  const bool reverse = call.integer("reverse") != 0;
  for (int64_t number = 0; number < rows.count(); ++number) {
    const Row row = rows[number];
    auto state = start();
    for (int64_t step = 0; step < row.length; ++step) {
      const int64_t i = row[reverse ? row.length - 1 - step : step];
      if (!exclusive) take(state, i);
      give(state, i);
      if (exclusive) take(state, i);
    }
  }
}

void expect_sums(const Call& call, Outputs outputs) {
  const Summands summands(call.input(0), Summand::value, call.allowances());
  oracles::with_wider_type(outputs[0].dtype(), [&]<class Real>() {
    scan(
        call, [] { return oracles::Terms<Real>(); },
        [&](auto& terms, int64_t i) { summands.add(terms, i); },
        [&](const auto& terms, int64_t i) { summands.bound().expect(outputs[0], i, terms); });
  });
}

void expect_products(const Call& call, Outputs outputs) {
  scan(
      call, [&] { return oracles::Product(call.input(0), call.allowances()); },
      [](oracles::Product& product, int64_t i) { product.multiply_by(i); },
      [&](const oracles::Product& product, int64_t i) { product.expect(outputs[0], i); });
}

Marks propagate_onward(const Call& call, const std::vector<Marks>& inputs) {
  Marks marks(inputs[0].size());
  scan(
      call, [] { return uint8_t{0}; },
      [&](uint8_t& seen, int64_t i) { seen |= inputs[0][static_cast<size_t>(i)]; },
      [&](uint8_t seen, int64_t i) { marks[static_cast<size_t>(i)] = seen; });
  return marks;
}

void draw_scan(Draw& draw, bool multiplies) {
  const Shape shape = draw.shape({.least_rank = 1, .axis_feature = "terms"});
  const int64_t axis = draw.axis("axis", static_cast<int>(shape.size()));
  const int64_t terms = terms_along(shape, {axis});
  draw.data(shape, {.terms = terms, .never_sparse = multiplies});
  if (multiplies) tame_factors(draw, terms);
  draw.parameter(
      Tensor::scalar(draw.dtype_among("axis_dtype", {DType::int64, DType::int32}), axis));
  draw.flag("exclusive", false);
  draw.flag("reverse", false);
}

bool break_axis_range(Draw& draw) {
  auto& inputs = draw.call().inputs;
  inputs[1]->tensor.set(0, missing_axis(draw, inputs[0]->tensor.rank()));
  return true;
}

OpSpec scan_op(const char* name, const char* onnx_name, const char* summary, bool multiplies) {
  OpSpec spec = onnx_op(name, onnx_name, summary, dtypes::floats() + dtypes::wide_integers());
  spec.verdict = multiplies ? oracles::product_verdict : oracles::sum_verdict;
  spec.inputs = {{"x"}, {"axis", Role::parameter}};
  spec.attributes = {AttributeSpec::flag("exclusive", false),
                     AttributeSpec::flag("reverse", false)};
  spec.rules = {{"C1", "axis is an int32 or int64 scalar"},
                {"C2", "axis lies in [-rank, rank)", break_axis_range}};
  spec.features = {terms_feature([](const Call& call) { return scanned_rows(call).length(); })};
  spec.draw = [multiplies](Draw& draw) { draw_scan(draw, multiplies); };
  spec.signature = [](const Call& call) {
    scanned_rows(call);
    return like_input(call);
  };
  spec.reference = multiplies ? expect_products : expect_sums;
  spec.propagate = propagate_onward;
  spec.in_place = true;
  return spec;
}

}  // namespace

void add_scans(Catalog& catalog) {
  catalog.add(scan_op("cumsum", "CumSum", "running sums along an axis", false));
  catalog.add(scan_op("cumprod", "CumProd", "running products along an axis", true));
}

}  // namespace opconform::ops
