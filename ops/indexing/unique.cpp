#include "ops/indexing/equal_slices.hpp"
#include "ops/indexing/indices.hpp"

namespace opconform::ops {
namespace {

/// The input as [outer, count, inner], where the `count` slices are what is compared.
Around slices_of(const Case& call) {
  const Tensor& x = call.inputs[0]->tensor;
  if (find_value(call.attributes, "axis") == nullptr) return {{x.size()}, 0};
  return {x.shape(), axis_in(call, 0)};
}

int64_t count_nans(const Tensor& x) {
  int64_t count = 0;
  for (int64_t lane = 0; lane < x.lanes() && !is_integral(x.dtype()); ++lane)
    count += std::isnan(x.real(lane)) ? 1 : 0;
  return count;
}

Signature unique_signature(const Call& call) {
  const Tensor& x = call.input(0);
  const size_t axis = call.has("axis") ? read_axis(call, x.rank(), "C1") : 0;
  call.require(call.output_count() <= 4, "C2");
  const auto shape_for = [&](int64_t groups) {
    return call.has("axis") ? with_extent(x.shape(), axis, groups) : Shape{groups};
  };
  const ComparedSlices compared(x, slices_of(call.as_case()));
  const int64_t groups = std::ssize(compared.group(true).firsts);
  const auto [outer, slices, inner] = slices_of(call.as_case());
  Signature signature{{{x.dtype(), shape_for(groups)},
                       {DType::int64, {groups}},
                       {DType::int64, {slices}},
                       {DType::int64, {groups}}}};
  signature.outputs.resize(static_cast<size_t>(call.output_count()));
  if (compared.hold_nan()) {
    const int64_t apart = std::ssize(compared.group(false).firsts);
    if (apart != groups) signature.alternatives = {shape_for(apart)};
  }
  if (outer == 0 || inner == 0)
    signature.standing = slices > 0 ? Standing::trapping : Standing::unsettled;
  return signature;
}

/// Calls `visit(output index, input index)` for each element of the first output.
void for_each_kept(const Call& call, const Groups& groups, auto visit) {
  const auto [outer, count, inner] = slices_of(call.as_case());
  int64_t index = 0;
  for (int64_t row = 0; row < outer && inner > 0; ++row) {
    for (const int64_t first : groups.firsts) {
      for (int64_t i = 0; i < inner; ++i) visit(index++, (row * count + first) * inner + i);
    }
  }
}

/// Whatever the sign of a zero.
bool same_value(const Tensor& got, int64_t index, const Tensor& x, int64_t source) {
  if (!is_complex(x.dtype())) return order_key(got, index) == order_key(x, source);
  return order_key(got, 2 * index) == order_key(x, 2 * source) &&
         order_key(got, 2 * index + 1) == order_key(x, 2 * source + 1);
}

/// ONNX does not say whether NaNs are equal, or where they sort: this takes the kernel's reading.
Groups expected_groups(const Call& call, Outputs outputs) {
  const Tensor& x = call.input(0);
  const Output& values = outputs[0];
  const ComparedSlices slices(x, slices_of(call.as_case()));
  const bool is_open = slices.hold_nan() && !values.is_recording();
  const size_t axis = call.has("axis") ? axis_in(call.as_case(), 0) : 0;
  Groups groups = slices.group(true);
  if (values.shape()[axis] != std::ssize(groups.firsts)) groups = slices.group(false);
  if (call.integer("sorted") == 0) return groups;
  const Integers preferred =
      is_open && outputs.size() > 1 ? outputs[1].got().integers() : Integers();
  Groups nan_last = slices.sorted(groups, false, preferred);
  if (!is_open) return nan_last;
  bool matches = true;
  for_each_kept(call, nan_last, [&](int64_t index, int64_t source) {
    matches = matches && same_value(values.got(), index, x, source);
  });
  return matches ? nan_last : slices.sorted(groups, true, preferred);
}

void expect_unique(const Call& call, Outputs outputs) {
  const Tensor& x = call.input(0);
  Output& values = outputs[0];
  const Groups groups = expected_groups(call, outputs);
  Copies copies(values);
  for_each_kept(call, groups, [&](int64_t index, int64_t source) {
    const bool right = !values.is_recording() && same_value(values.got(), index, x, source);
    copies.add(right ? values.got() : x, right ? index : source);
  });
  const std::array lists{&groups.firsts, &groups.of_slice, &groups.counts};
  for (size_t which = 1; which < outputs.size(); ++which) {
    for (int64_t i = 0; const int64_t value : *lists[which - 1])
      outputs[which].expect_integer(i++, value);
  }
}

void draw_unique(Draw& draw) {
  draw_optional_axis(draw, draw.data(draw.shape()).rank());
  draw.flag("sorted", true);
  draw.outputs(1, 4);
  // Slices repeat, whole or but for a few elements, or else hardly two would be equal.
  const Around slices = slices_of(draw.call());
  Random& random = draw.random();
  // A huge case is for its length; a million distinct values take a library seconds.
  const bool is_huge = draw.turn().scale == generators::Scale::huge;
  if (draw.call().inputs[0]->tensor.size() == 0 || (!is_huge && random.chance(0.2))) return;
  const int64_t originals =
      std::max<int64_t>(sample_count(random, is_huge ? 4096 : slices.extent), 1);
  const double spared =
      is_huge ? 0
              : random.among({0.0, 0.0, 0.3}) / static_cast<double>(slices.outer * slices.inner);
  const uint64_t seed = random.bits();
  rework_data(draw, [&](Tensor& x, int64_t i) {
    const int64_t slice = i / slices.inner % slices.extent;
    const int64_t original = Random(seed + static_cast<uint64_t>(slice)).between(0, originals - 1);
    if (original < slice && !random.chance(spared))
      x.copy(i, x, i - (slice - original) * slices.inner);
  });
}

}  // namespace

void add_unique(Catalog& catalog) {
  OpSpec spec =
      onnx_op("unique", "Unique",
              "the distinct elements or slices, with first indices, inverse indices and counts",
              dtypes::movable());
  spec.verdict =
      "Exact. The two zeros are equal, and either stands for both. NaN differs from every number; "
      "NaNs may be all equal or all distinct, and sort first or last. Slices and complex numbers "
      "sort by their first differing part. Slices of no elements may be refused.";
  spec.inputs = {{"x"}};
  spec.attributes = {{"axis", int64_t{0}, {}, optional}, AttributeSpec::flag("sorted", true)};
  spec.rules = {axis_rule("C1"), {"C2", "there are at most four outputs"}};
  spec.features = {{"nans", "the number of NaNs in x",
                    [](const Call& call) { return count_nans(call.input(0)); }}};
  spec.draw = draw_unique;
  spec.signature = unique_signature;
  spec.reference = expect_unique;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
