#include "ops/reduction/reduction.hpp"
#include "ops/reduction/tame.hpp"
#include "oracles/product.hpp"

namespace opconform::ops {
namespace {

void expect_products(const Call& call, const Slices& slices, Output& output) {
  for_each_slice(slices, [&](int64_t slice, auto offsets) {
    oracles::Product product(call.input(0), call.allowances());
    offsets([&](int64_t i) { product.multiply_by(i); });
    product.expect(output, slice);
  });
}

}  // namespace

void add_reduce_prod(Catalog& catalog) {
  OpSpec spec = onnx_op("reduce_prod", "ReduceProd", "products along axes",
                        dtypes::floats() + dtypes::wide_integers());
  spec.verdict = oracles::product_verdict;
  catalog.add(reduction(std::move(spec), {expect_products, {.never_sparse = true}, tame_factors}));
}

}  // namespace opconform::ops
