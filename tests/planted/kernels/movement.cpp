
#include "tests/planted/kernels/kernels.hpp"

namespace opconform::planted {
namespace {

template <class T>
void run_assign(const Call& call) {
  const oc_tensor& input = call.input(0);
  Dims strides = dims(abi::strides(input));
  if (bug("assign_mistakes_zero_stride")) std::ranges::replace(strides, 0, 1);
  std::vector<T> x = gather<T>(input, abi::shape(input), strides);
  if (bug("assign_looks_behind") && x.size() > 1 &&
      static_cast<const volatile T*>(input.data)[-1] == 1234)
    x[0] = 0;
  const size_t page = 4096 / sizeof(T);
  if (bug("assign_copies_whole_pages") && x.size() > page) x.resize(x.size() / page * page);
  if (bug("assign_streams_badly") && x.size() >= size_t{1} << 20)
    x[x.size() / 2] = x[x.size() / 2 - 1];
  std::ranges::copy(x, call.output<T>(input.dtype, abi::shape(input)));
}

struct Padding {
  std::string_view mode;
  Dims before;
  Dims after;
};

/// -1 for the fill value.
int64_t source_index(int64_t position, int64_t extent, std::string_view mode) {
  if (position >= 0 && position < extent) return position;
  if (mode == "constant") return -1;

  if (mode == "wrap") {
    if (bug("pad_wraps_once"))
      return std::clamp<int64_t>(position < 0 ? position + extent : position - extent, 0,
                                 extent - 1);
    for (const volatile bool stuck = bug("pad_wrap_never_ends") && extent > 2 && position < 0;
         stuck;) {
    }
    return (position % extent + extent) % extent;
  }
  if (mode == "edge" || extent == 1) return position < 0 ? 0 : extent - 1;
  const int64_t repeats_edge = bug("pad_reflect_repeats_edge") ? 1 : 0;
  while (position < 0 || position >= extent)
    position = position < 0 ? -position - repeats_edge : 2 * (extent - 1) - position;
  return position;
}

template <class T>
void pad(const Call& call, const Padding& padding, T fill) {
  const oc_tensor& data = call.input(0);
  Dims shape;
  for (size_t axis = 0; axis < padding.before.size(); ++axis) {
    shape.push_back(data.shape[axis] + padding.before[axis] + padding.after[axis]);
    require(shape.back() >= 0, "an extent of the output is negative");
  }
  T* y = call.output<T>(data.dtype, shape);
  if (product(shape) == 0) return;
  require(padding.mode == "constant" || data.elements > 0, "there is nothing to copy");
  if (bug("pad_edge_has_three_axes") && padding.mode == "edge" && data.rank > 3) segfault();
  Dims sources{0};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t before = bug("pad_crops_from_the_end")
                               ? std::max<int64_t>(padding.before[axis], 0)
                               : padding.before[axis];
    Dims indices;
    for (int64_t i = 0; i < shape[axis]; ++i)
      indices.push_back(source_index(i - before, data.shape[axis], padding.mode));
    Dims finer;
    for (const int64_t start : sources) {
      for (const int64_t index : indices)
        finer.push_back(start < 0 || index < 0 ? -1 : start + index * data.strides[axis]);
    }
    sources = std::move(finer);
  }
  for (const int64_t source : sources)
    *y++ = source < 0 ? fill : static_cast<const T*>(data.data)[source];
}

Dims integers(const oc_tensor& tensor) {
  if (tensor.dtype == OC_INT64) return gather<int64_t>(tensor);
  const std::vector<int32_t> narrow = gather<int32_t>(tensor);
  return {narrow.begin(), narrow.end()};
}

template <class T>
void run_pad(const Call& call) {
  const auto rank = static_cast<size_t>(call.input(0).rank);
  const Dims pads = integers(call.input(1));
  const oc_tensor* listed = call.optional_input(3);
  const Dims axes = listed ? integers(*listed) : Dims();
  const size_t count = listed ? axes.size() : rank;
  require(pads.size() == 2 * count, "there are not two pads for each axis");
  Padding padding{call.text("mode", "constant"), Dims(rank), Dims(rank)};
  for (size_t i = 0; i < count; ++i) {
    size_t axis = listed ? checked_axis(axes[i], call.input(0).rank) : i;
    if (bug("pad_mirrors_negative_axis") && listed && axes[i] < 0 && count == 1)
      axis = rank - 1 - axis;
    padding.before[axis] = pads[i];
    padding.after[axis] = pads[count + i];
  }
  const oc_tensor* value = call.optional_input(2);
  T fill = value && !bug("pad_ignores_value") ? abi::values<T>(*value)[0] : T{};
  if (bug("pad_value_through_float") && std::abs(static_cast<float>(fill)) < 1e18F)
    fill = static_cast<T>(static_cast<float>(fill));
  pad(call, padding, fill);
}

template <class T>
void run_pad3d(const Call& call) {
  const oc_tensor& x = call.input(0);
  const std::string_view format = call.text("data_format", "NCDHW");
  const std::string_view mode = call.text("mode", "constant");
  Padding padding{mode == "replicate"  ? "edge"
                  : mode == "circular" ? "wrap"
                                       : mode,
                  Dims(format.size()), Dims(format.size())};
  if (bug("pad3d_mixes_up_one_pair") && format == "NDHWC" && mode == "replicate")
    padding.mode = "wrap";
  const bool channel_last = format.ends_with('C') && !(bug("pad3d_forgets_nlc") && format == "NLC");
  const Dims pads = integers(call.input(1));
  for (size_t pair = 0; pair < pads.size() / 2; ++pair) {
    const size_t axis = format.size() - (channel_last ? 2 : 1) - pair;
    padding.before[axis] = pads[2 * pair];
    padding.after[axis] = pads[2 * pair + 1];
    const int64_t widest = std::max(pads[2 * pair], pads[2 * pair + 1]);
    require(mode != "reflect" || widest <= 0 || widest < x.shape[axis] || bug("pad3d_forgets_nlc"),
            "the reflection is too long");
  }
  const double value = call.real("value", 0);
  pad(call, padding, static_cast<T>(bug("pad3d_truncates_value") ? std::trunc(value) : value));
}

}  // namespace

void add_movement(const oc_setup& setup) {
  abi::add_op(setup, "assign", numbers, all_abilities, [](const Call& call) {
    with_number(call.input(0).dtype, [&]<class T>() { run_assign<T>(call); });
  });
  abi::add_op(setup, "pad", numbers, all_abilities, [](const Call& call) {
    with_number(call.input(0).dtype, [&]<class T>() { run_pad<T>(call); });
  });
  abi::add_op(setup, "pad3d", numbers, all_abilities, [](const Call& call) {
    with_number(call.input(0).dtype, [&]<class T>() { run_pad3d<T>(call); });
  });
}

}  // namespace opconform::planted
