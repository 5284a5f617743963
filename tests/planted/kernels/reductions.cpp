#include "tests/planted/kernels/kernels.hpp"

namespace opconform::planted {
namespace {

/// A tensor cut into slices along some axes.
struct Cut {
  Cut(abi::Extents shape, abi::Extents strides, const std::vector<bool>& along) {
    std::array<Dims, 2> extents;
    std::array<Dims, 2> steps;
    for (size_t axis = 0; axis < along.size(); ++axis) {
      extents[along[axis] ? 1 : 0].push_back(shape[axis]);
      steps[along[axis] ? 1 : 0].push_back(strides[axis]);
    }
    starts = offsets(extents[0], steps[0]);
    within = offsets(extents[1], steps[1]);
  }

  template <class A, class T>
  void load(const oc_tensor& tensor, size_t slice, std::vector<A>& values) const {
    values.clear();
    for (const int64_t offset : within)
      values.push_back(static_cast<A>(static_cast<const T*>(tensor.data)[starts[slice] + offset]));
  }

  Dims starts;
  Dims within;
};

std::vector<bool> reduced_axes(const Call& call) {
  const int32_t rank = call.input(0).rank;
  const oc_tensor* axes = call.optional_input(1);
  const bool noop = call.integer("noop_with_empty_axes", 0) != 0 && !bug("sum_ignores_noop");
  if (axes == nullptr || axes->elements == 0)
    return std::vector<bool>(static_cast<size_t>(rank), !noop);
  std::vector<bool> reduced(static_cast<size_t>(rank));
  size_t previous = 0;
  for (const int64_t listed : abi::values<int64_t>(*axes)) {
    if (bug("sum_skips_bad_axis") && listed >= rank) continue;
    const size_t axis = checked_axis(listed, rank);
    if (bug("sum_assumes_sorted_axes") && axis < previous) continue;
    reduced[previous = axis] = true;
  }
  return reduced;
}

Dims reduced_shape(const Call& call, const std::vector<bool>& reduced) {
  const oc_tensor* axes = call.optional_input(1);
  const bool negative = axes != nullptr && axes->elements > 0 && abi::values<int64_t>(*axes)[0] < 0;
  const bool keeps =
      call.integer("keepdims", 1) != 0 || (bug("sum_keeps_negative_axis") && negative);
  Dims shape;
  for (size_t axis = 0; axis < reduced.size(); ++axis) {
    if (keeps || !reduced[axis]) shape.push_back(reduced[axis] ? 1 : call.input(0).shape[axis]);
  }
  return shape;
}

/// How many of a slice's terms a faulty sum reaches.
size_t terms_reached(size_t count) {
  if (bug("sum_drops_tail") && count > 16) return count / 16 * 16;
  if (bug("sum_loses_one_after_2048") && count > 2048) return count - 1;
  return bug("sum_counts_in_half") ? std::min<size_t>(count, 65504) : count;
}

template <class T>
void run_sum(const Call& call) {
  const oc_tensor& data = call.input(0);
  const std::vector<bool> reduced = reduced_axes(call);
  const Cut cut(abi::shape(data), abi::strides(data), reduced);
  T* y = call.output<T>(data.dtype, reduced_shape(call, reduced));
  if (bug("sum_skips_empty") && cut.within.empty()) return;
  const size_t reached = terms_reached(cut.within.size());
  const bool bad_column =
      bug("sum_column_tile") && !reduced.empty() && !reduced.back() && reached > 1;
  const bool own_type = bug("sum_accumulates_in_half"),
             low_word =
                 bug("sum_in_32_bits") || (bug("sum_long_rows_in_32_bits") && reached > 32768);
  with_accumulator<T>([&]<class A>() {
    std::vector<A> terms;
    for (size_t slice = 0; slice < cut.starts.size(); ++slice) {
      cut.load<A, T>(data, slice, terms);
      terms.resize(bad_column && slice % 4 == 3 ? reached - 1 : reached);
      y[slice] = own_type ? T{} : static_cast<T>(sum_in_order<A>(terms));
      for (size_t i = 0; own_type && i < reached; ++i)
        y[slice] = static_cast<T>(static_cast<A>(y[slice]) + terms[i]);
      if (low_word) y[slice] = static_cast<T>(static_cast<int32_t>(y[slice]));
    }
  });
}

template <class T>
void run_max(const Call& call) {
  using A = std::conditional_t<std::is_integral_v<T>, T, double>;
  const oc_tensor& data = call.input(0);
  const std::vector<bool> reduced = reduced_axes(call);
  const Cut cut(abi::shape(data), abi::strides(data), reduced);
  T* y = call.output<T>(data.dtype, reduced_shape(call, reduced));
  A start =
      std::is_integral_v<T> ? std::numeric_limits<A>::min() : -std::numeric_limits<A>::infinity();
  const bool long_rows = cut.within.size() > 32768;
  if ((bug("max_starts_at_zero") && !cut.within.empty()) ||
      (bug("max_long_rows_start_at_zero") && long_rows))
    start = 0;
  if constexpr (!std::is_integral_v<T>) {
    if (bug("max_starts_at_lowest") && !cut.within.empty())
      start = std::numeric_limits<float>::lowest();
  }
  const bool signed_halves = bug("max_compares_signed_halves");
  const bool skips_last =
      bug("max_skips_lone_last") && cut.within.size() > 1 && cut.within.size() % 32 == 1;
  const bool drops_tail = bug("max_long_rows_drop_tail") && long_rows;
  const auto key = [&](A value) {
    if constexpr (std::is_same_v<A, int64_t>) return signed_halves ? value ^ 0x80000000 : value;
    return value;
  };
  std::vector<A> values;
  for (size_t slice = 0; slice < cut.starts.size(); ++slice) {
    cut.load<A, T>(data, slice, values);
    if (skips_last) values.pop_back();
    if (drops_tail) values.resize(values.size() / 8 * 8);
    A largest = signed_halves && !values.empty() ? values[0] : start;
    for (const A value : values) largest = key(value) > key(largest) ? value : largest;
    y[slice] = static_cast<T>(largest);
  }
}

template <class A>
void normalise(std::vector<A>& row) {
  A largest = bug("softmax_maximum_starts_at_zero") ? 0 : -std::numeric_limits<A>::infinity();
  for (const A value : row) largest = std::max(largest, value);
  const bool is_long = row.size() > 16384;
  if (bug("softmax_keeps_maximum") || (is_long && bug("softmax_long_rows_keep_maximum")))
    largest = 0;
  const bool spoils_mask = bug("softmax_spoils_mask");
  for (A& value : row)
    value = spoils_mask && std::isinf(value) ? value * 0 : std::exp(value - largest);
  size_t reached = bug("softmax_sums_one_block") ? std::min<size_t>(row.size(), 1024) : row.size();
  if (is_long && bug("softmax_long_rows_drop_tail")) reached -= reached % 8;
  A total = sum_in_order<A>(std::span(row).first(reached));
  if (bug("softmax_adds_epsilon")) total += 1e-5F;
  for (A& value : row) value = settings.fused ? value * (1 / total) : value / total;
}

template <class T>
void run_softmax(const Call& call) {
  const oc_tensor& input = call.input(0);
  std::vector<bool> along(static_cast<size_t>(input.rank));
  const size_t axis = checked_axis(call.integer("axis", -1), input.rank);
  along[bug("softmax_ignores_axis") ? along.size() - 1 : axis] = true;
  const Cut from(abi::shape(input), abi::strides(input), along);
  const Cut to(abi::shape(input), packed_strides(abi::shape(input)), along);
  T* y = call.output<T>(input.dtype, abi::shape(input));
  with_accumulator<T>([&]<class A>() {
    std::vector<A> row;
    for (size_t slice = 0; slice < from.starts.size(); ++slice) {
      from.load<A, T>(input, slice, row);
      normalise(row);
      for (size_t i = 0; i < row.size(); ++i)
        y[to.starts[slice] + to.within[i]] = static_cast<T>(row[i]);
    }
  });
}

}  // namespace

void add_reductions(const oc_setup& setup) {
  abi::add_op(setup, "reduce_sum", numbers, all_abilities, [](const Call& call) {
    with_number(call.input(0).dtype, [&]<class T>() { run_sum<T>(call); });
  });
  abi::add_op(setup, "reduce_max", numbers, all_abilities, [](const Call& call) {
    with_number(call.input(0).dtype, [&]<class T>() { run_max<T>(call); });
  });
  abi::add_op(setup, "softmax", floats, all_abilities, [](const Call& call) {
    with_float(call.input(0).dtype, [&]<class T>() { run_softmax<T>(call); });
  });
}

}  // namespace opconform::planted
