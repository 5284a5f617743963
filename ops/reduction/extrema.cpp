#include "ops/reduction/reduction.hpp"

namespace opconform::ops {
namespace {

/// `Sign` is 1 for the maximum and -1 for the minimum.
template <int Sign>
void expect_extrema(const Call& call, const Slices& slices, Output& output) {
  const Tensor& data = call.input(0);
  const DTypeInfo& type = info(data.dtype());
  const Int128 worst = !is_integral(data.dtype()) ? 0
                       : Sign > 0                 ? static_cast<Int128>(type.lowest)
                                                  : -static_cast<Int128>(type.highest);
  for_each_slice(slices, [&](int64_t slice, auto offsets) {
    if (is_integral(data.dtype())) {
      Int128 best = worst;
      offsets([&](int64_t i) { best = std::max(best, Sign * data.integer(i)); });
      return output.expect_integer(slice, Sign * best);
    }
    double best = -infinity;
    bool has_nan = false;
    offsets([&](int64_t i) {
      const double value = Sign * data.real(i);
      best = std::max(best, value);
      has_nan = has_nan || std::isnan(value);
    });
    Acceptable acceptable = has_nan ? Acceptable::anything() : Acceptable::exactly(Sign * best);
    acceptable.signed_zero = false;
    output.expect(slice, acceptable);
  });
}

}  // namespace

void add_extrema(Catalog& catalog) {
  const DTypes ordered = dtypes::floats() + dtypes::wide_integers() +
                         DTypes{DType::int8, DType::uint8, DType::boolean};
  const auto verdict = [](const std::string& of_nothing) {
    return "Exact; a zero may have either sign. An empty slice gives " + of_nothing +
           " value. A slice that holds a NaN is unspecified.";
  };
  OpSpec largest = onnx_op("reduce_max", "ReduceMax", "maxima along axes", ordered);
  largest.verdict = verdict("-inf, or the dtype's least");
  catalog.add(reduction(std::move(largest), {expect_extrema<1>, {.seeks_maximum = true}}));

  OpSpec least = onnx_op("reduce_min", "ReduceMin", "minima along axes", ordered);
  least.verdict = verdict("inf, or the dtype's greatest");
  catalog.add(reduction(std::move(least), {expect_extrema<-1>, {.mostly_positive = true}}));
}

}  // namespace opconform::ops
