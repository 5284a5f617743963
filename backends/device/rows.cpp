// Ops in which work-items share the rows of a tensor: reductions, softmax and norms.
#include <algorithm>
#include <bit>

#include "checks.hpp"
#include "dtypes.hpp"
#include "number.hpp"
#include "ops.hpp"
#include "view.hpp"

namespace opconform::device {
namespace {

/// Whether each axis lies along the rows.
using Axes = std::vector<bool>;

Rows rows_of(const oc_tensor& tensor, const Axes& reduced) {
  Rows rows{.count = 1, .length = 1};
  for (size_t axis = 0; axis < reduced.size(); ++axis) {
    append_axis(reduced[axis] ? rows.along : rows.starts, tensor.shape[axis], tensor.strides[axis]);
    (reduced[axis] ? rows.length : rows.count) *= tensor.shape[axis];
  }
  const auto useful = static_cast<uint64_t>(std::clamp<int64_t>(rows.length, 1, group_size));
  rows.lanes = static_cast<int64_t>(std::bit_floor(useful));
  return rows;
}

int64_t groups_of(const Rows& rows) { return groups_for(rows.count * rows.lanes); }

Axes only(size_t axis, int rank) {
  Axes axes(static_cast<size_t>(rank));
  axes[axis] = true;
  return axes;
}

Axes listed_axes(const abi::Call& call) {
  const int rank = call.input(0).rank;
  const oc_tensor* named = call.optional_input(1);
  const auto axes =
      named ? checked_axes(*named, abi::dtype_set(OC_INT64), rank) : std::vector<size_t>{};
  const bool all = axes.empty() && call.integer("noop_with_empty_axes", 0) == 0;
  Axes reduced(static_cast<size_t>(rank), all);
  for (const size_t axis : axes) reduced[axis] = true;
  return reduced;
}

Shape reduced_shape(const abi::Call& call, const Axes& reduced) {
  const bool keepdims = call.integer("keepdims", 1) != 0;
  Shape shape;
  for (size_t axis = 0; axis < reduced.size(); ++axis) {
    if (keepdims || !reduced[axis]) shape.push_back(reduced[axis] ? 1 : call.input(0).shape[axis]);
  }
  return shape;
}

OpTable::Launcher reduction(Term term, Fold fold, Finish finish = finish_plain) {
  return [=](Kernels& kernels, const abi::Call& call) {
    const oc_tensor& data = call.input(0);
    const Axes reduced = listed_axes(call);
    const Rows rows = rows_of(data, reduced);
    kernels.launch({"reductions.cl", "reduce", arithmetic_of(data.dtype)}, groups_of(rows),
                   {term, fold, finish, device::input(data), rows, data.dtype,
                    device::output(call, data.dtype, reduced_shape(call, reduced))});
  };
}

void logsumexp(Kernels& kernels, const abi::Call& call) {
  const oc_tensor& data = call.input(0);
  const Axes reduced = listed_axes(call);
  const Rows rows = rows_of(data, reduced);
  kernels.launch({"reductions.cl", "logsumexp", arithmetic_of(data.dtype)}, groups_of(rows),
                 {device::input(data), rows, data.dtype,
                  device::output(call, data.dtype, reduced_shape(call, reduced))});
}

OpTable::Launcher locate(Fold fold) {
  return [=](Kernels& kernels, const abi::Call& call) {
    const oc_tensor& data = call.input(0);
    const Axes reduced = only(checked_axis(call.integer("axis", 0), data.rank), data.rank);
    const Rows rows = rows_of(data, reduced);
    require(rows.length > 0, "an empty axis has no extreme");
    kernels.launch(
        {"reductions.cl", "locate", arithmetic_of(data.dtype)}, groups_of(rows),
        {fold, int32_t{call.integer("select_last_index", 0) != 0}, device::input(data), rows,
         data.dtype, device::output(call, OC_INT64, reduced_shape(call, reduced))});
  };
}

OpTable::Launcher softmax(bool logarithm) {
  return [=](Kernels& kernels, const abi::Call& call) {
    const oc_tensor& x = call.input(0);
    const size_t axis = checked_axis(call.integer("axis", -1), x.rank);
    const Rows rows = rows_of(x, only(axis, x.rank));
    kernels.launch(
        {"normalization.cl", "softmax", arithmetic_of(x.dtype)}, groups_of(rows),
        {int32_t{logarithm}, device::input(x), rows, x.dtype,
         device::output(call, x.dtype, abi::shape(x)), product(abi::shape(x).subspan(axis + 1))});
  };
}

OpTable::Launcher layer_norm(bool centers) {
  return [=](Kernels& kernels, const abi::Call& call) {
    const oc_tensor& x = call.input(0);
    const oc_tensor& scale = call.input(1);
    const oc_tensor* bias = call.optional_input(2);
    require_same_dtype(x, scale);
    if (bias != nullptr) require_same_dtype(x, *bias);
    const oc_dtype stash = call.dtype("stash_type", OC_FLOAT32);
    require_dtype(stash, centers ? abi::dtype_set(OC_FLOAT32, OC_BFLOAT16) : floats, "stash_type");
    if (stash == OC_FLOAT64 && x.dtype != OC_FLOAT64) {
      throw abi::Unsupported("no kernel computes a narrower dtype in float64");
    }
    Axes reduced(static_cast<size_t>(x.rank), true);
    std::fill_n(reduced.begin(), checked_axis(call.integer("axis", -1), x.rank), false);
    const Rows rows = rows_of(x, reduced);
    const abi::Extents shape = abi::shape(x);
    const Shape statistics = reduced_shape(call, reduced);
    const Arithmetic arithmetic = arithmetic_of(x.dtype);
    kernels.launch(
        {"normalization.cl", "layer_norm", arithmetic}, groups_of(rows),
        {int32_t{centers}, Number(call.real("epsilon", 1e-5), arithmetic).argument(),
         device::input(x), rows, device::input(scale), stretched_view(scale, shape),
         input_or_null(bias), bias != nullptr ? stretched_view(*bias, shape) : View{}, x.dtype,
         device::output(call, x.dtype, shape), stash, output_or_null(call, stash, statistics, 1),
         output_or_null(call, stash, statistics, 2)});
  };
}

}  // namespace

void add_rows(const OpTable& ops) {
  ops.add("reduce_sum", numbers, reduction(term_plain, fold_sum));
  ops.add("reduce_l1", numbers, reduction(term_magnitude, fold_sum));
  ops.add("reduce_sum_square", numbers, reduction(term_square, fold_sum));
  ops.add("reduce_mean", numbers, reduction(term_plain, fold_sum, finish_mean));
  ops.add("reduce_l2", floats, reduction(term_square, fold_sum, finish_root));
  ops.add("reduce_log_sum", floats, reduction(term_plain, fold_sum, finish_logarithm));
  ops.add("reduce_prod", numbers, reduction(term_plain, fold_product));
  ops.add("reduce_max", numbers_and_bool, reduction(term_plain, fold_max));
  ops.add("reduce_min", numbers_and_bool, reduction(term_plain, fold_min));
  ops.add("reduce_logsumexp", floats, logsumexp);
  ops.add("argmax", numbers, locate(fold_max));
  ops.add("argmin", numbers, locate(fold_min));
  ops.add("softmax", floats, softmax(false), OC_IN_PLACE);
  ops.add("log_softmax", floats, softmax(true), OC_IN_PLACE);
  ops.add("layer_norm", floats, layer_norm(true), OC_IN_PLACE);
  ops.add("rms_norm", floats, layer_norm(false), OC_IN_PLACE);
}

}  // namespace opconform::device
