#include "ops/reduction/reduction.hpp"

namespace opconform::ops {
namespace {

void expect_maxima(const Call& call, const oracles::Slices& slices, Output& output) {
  const Tensor& data = call.input(0);
  for_each_slice(slices, [&](int64_t slice, auto offsets) {
    if (is_integral(data.dtype())) {
      Int128 largest = static_cast<int64_t>(info(data.dtype()).lowest);
      offsets([&](int64_t i) { largest = std::max(largest, data.integer(i)); });
      return output.expect_integer(slice, largest);
    }
    double largest = -infinity;
    bool has_nan = false;
    offsets([&](int64_t i) {
      const double value = data.real(i);
      largest = std::max(largest, value);
      has_nan = has_nan || std::isnan(value);
    });
    Acceptable acceptable = has_nan ? Acceptable::anything() : Acceptable::exactly(largest);
    acceptable.signed_zero = false;
    output.expect(slice, acceptable);
  });
}

}  // namespace

void add_reduce_max(Catalog& catalog) {
  OpSpec spec = onnx_op("reduce_max", "ReduceMax", "maxima along axes",
                        dtypes::floats() + dtypes::wide_integers() +
                            DTypes{DType::int8, DType::uint8, DType::boolean});
  spec.verdict =
      "Exact; a zero may have either sign. An empty slice gives -inf, or the dtype's least value. "
      "A "
      "slice that holds a NaN is unspecified.";
  catalog.add(reduction(std::move(spec), {.expect = expect_maxima}));
}

}  // namespace opconform::ops
