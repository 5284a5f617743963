#include <bit>

#include "ops/indexing/indices.hpp"

namespace opconform::ops {
namespace {

/// The input as [outer, count, inner], where the `count` slices are what is compared.
Around slices_of(const Case& call) {
  const Tensor& x = call.inputs[0]->tensor;
  if (find_value(call.attributes, "axis") == nullptr) return {{x.size()}, 0};
  return {x.shape(), axis_in(call, 0)};
}

/// ONNX does not say whether NaNs are equal, or at which end they sort.
struct NanReading {
  bool equal = true;
  bool first = false;
};

/// Unsigned numbers in the order of the values, with one for both zeros.
uint64_t key_of(const Tensor& x, int64_t lane, NanReading reading) {
  if (is_integral(x.dtype()))
    return static_cast<uint64_t>(x.integer(lane)) +
           (info(x.dtype()).lowest < 0 ? uint64_t{1} << 63 : 0);
  const double value = x.real(lane);
  if (std::isnan(value)) return reading.first ? 0 : UINT64_MAX;
  const auto bits = std::bit_cast<uint64_t>(std::abs(value));
  return (uint64_t{1} << 63) + (value < 0 ? -bits : bits);
}

/// The sets of equal slices, in the order of the output.
struct Groups {
  Integers firsts;
  Integers counts;
  Integers of_slice;
};

void put_in_order_of_occurrence(Groups& groups) {
  Groups met;
  Integers renamed(groups.firsts.size(), -1);
  for (const int64_t group : groups.of_slice) {
    const auto old = static_cast<size_t>(group);
    if (renamed[old] < 0) {
      renamed[old] = std::ssize(met.firsts);
      met.firsts.push_back(groups.firsts[old]);
      met.counts.push_back(groups.counts[old]);
    }
    met.of_slice.push_back(renamed[old]);
  }
  groups = std::move(met);
}

Groups group_slices(const Call& call, NanReading reading) {
  const Tensor& x = call.input(0);
  const auto [outer, count, inner] = slices_of(call.as_case());
  const int64_t run = inner * (is_complex(x.dtype()) ? 2 : 1);
  const auto width = static_cast<size_t>(outer * run);
  std::vector<uint64_t> keys;
  keys.reserve(static_cast<size_t>(x.lanes()));
  // Each slice with its first key, which settles most comparisons without a look at the others.
  std::vector<std::pair<uint64_t, int64_t>> order;
  for (int64_t slice = 0; slice < count; ++slice) {
    for (int64_t row = 0; row < outer && run > 0; ++row) {
      for (int64_t i = 0; i < run; ++i)
        keys.push_back(key_of(x, (row * count + slice) * run + i, reading));
    }
    order.emplace_back(width == 0 ? 0 : keys[keys.size() - width], slice);
  }
  const auto keys_of = [&](int64_t slice) {
    return std::span(keys).subspan(static_cast<size_t>(slice) * width, width);
  };
  std::ranges::stable_sort(order, [&](const auto& a, const auto& b) {
    if (a.first != b.first || width < 2) return a.first < b.first;
    return std::ranges::lexicographical_compare(keys_of(a.second), keys_of(b.second));
  });
  const bool nan_stands_alone = !reading.equal && !is_integral(x.dtype());
  Groups groups{.of_slice = Integers(order.size())};
  for (const auto& [key, slice] : order) {
    if (groups.firsts.empty() ||
        !std::ranges::equal(keys_of(slice), keys_of(groups.firsts.back())) ||
        (nan_stands_alone &&
         std::ranges::count(keys_of(slice), reading.first ? 0 : UINT64_MAX) > 0)) {
      groups.firsts.push_back(slice);
      groups.counts.push_back(0);
    }
    ++groups.counts.back();
    groups.of_slice[static_cast<size_t>(slice)] = std::ssize(groups.firsts) - 1;
  }
  if (call.integer("sorted") == 0) put_in_order_of_occurrence(groups);
  return groups;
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
  const int64_t groups = std::ssize(group_slices(call, {}).firsts);
  const auto [outer, slices, inner] = slices_of(call.as_case());
  Signature signature{{{x.dtype(), shape_for(groups)},
                       {DType::int64, {groups}},
                       {DType::int64, {slices}},
                       {DType::int64, {groups}}}};
  signature.outputs.resize(static_cast<size_t>(call.output_count()));
  if (count_nans(x) > 1) {
    const int64_t apart = std::ssize(group_slices(call, {.equal = false}).firsts);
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
  if (!is_complex(x.dtype())) return key_of(got, index, {}) == key_of(x, source, {});
  return key_of(got, 2 * index, {}) == key_of(x, 2 * source, {}) &&
         key_of(got, 2 * index + 1, {}) == key_of(x, 2 * source + 1, {});
}

/// The groups under the reading of NaN that the kernel seems to have taken.
Groups likeliest_groups(const Call& call, const Output& values) {
  const Tensor& x = call.input(0);
  Groups usual = group_slices(call, {});
  if (values.is_recording() || count_nans(x) == 0) return usual;
  const size_t axis = call.has("axis") ? axis_in(call.as_case(), 0) : 0;
  const bool equal = values.shape()[axis] == std::ssize(usual.firsts);
  Groups nan_first = group_slices(call, {equal, true});
  bool matches = true;
  for_each_kept(call, nan_first, [&](int64_t index, int64_t source) {
    matches = matches && same_value(values.got(), index, x, source);
  });
  return matches ? nan_first : equal ? usual : group_slices(call, {.equal = false});
}

/// Slices that differ only in being distinct NaNs sort in any order. Takes the kernel's, if it is
/// one.
void break_ties_as(const Tensor& firsts, const Call& call, Groups& groups) {
  const Tensor& x = call.input(0);
  const auto [outer, count, inner] = slices_of(call.as_case());
  Groups taken = groups;
  std::vector<bool> met(groups.firsts.size());
  for (size_t group = 0; group < met.size(); ++group) {
    const auto slice = static_cast<int64_t>(firsts.integer(static_cast<int64_t>(group)));
    if (slice == groups.firsts[group]) continue;
    if (slice < 0 || slice >= count) return;
    const auto was = static_cast<size_t>(groups.of_slice[static_cast<size_t>(slice)]);
    if (was == group || met[was]) return;
    met[was] = true;
    for (int64_t row = 0; row < outer; ++row) {
      for (int64_t i = 0; i < inner; ++i) {
        if (!same_value(x, (row * count + slice) * inner + i, x,
                        (row * count + groups.firsts[group]) * inner + i))
          return;
      }
    }
    taken.firsts[group] = slice;
    taken.of_slice[static_cast<size_t>(slice)] = static_cast<int64_t>(group);
  }
  for (size_t group = 0; group < met.size(); ++group) {
    if (met[group] != (taken.firsts[group] != groups.firsts[group])) return;
  }
  groups = std::move(taken);
}

void expect_unique(const Call& call, Outputs outputs) {
  const Tensor& x = call.input(0);
  Output& values = outputs[0];
  Groups groups = likeliest_groups(call, values);
  if (outputs.size() > 1 && !values.is_recording() && call.integer("sorted") != 0)
    break_ties_as(outputs[1].got(), call, groups);
  for_each_kept(call, groups, [&](int64_t index, int64_t source) {
    const bool right = !values.is_recording() && same_value(values.got(), index, x, source);
    values.expect_copy(index, right ? values.got() : x, right ? index : source);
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
  if (draw.call().inputs[0]->tensor.size() == 0 || random.chance(0.2)) return;
  const int64_t originals = std::max<int64_t>(sample_count(random, slices.extent), 1);
  const double spared =
      random.among({0.0, 0.0, 0.3}) / static_cast<double>(slices.outer * slices.inner);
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
