#include "ops/indexing/addressing.hpp"

namespace opconform::ops {
namespace {

Shape joined(Shape front, std::span<const int64_t> back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

Shape part(const Shape& shape, size_t from, size_t to) {
  return joined({}, std::span(shape).subspan(from, to - from));
}

/// For breaking a rule: zeros are in range wherever any index is.
void zero_input(Draw& draw, size_t slot, const Shape& shape) {
  draw.reshape_input(slot, shape);
  Input& input = *draw.call().inputs[slot];
  input.role = Role::parameter;
  std::ranges::fill(input.tensor.bytes(), std::byte{0});
}

int64_t draw_outside(Draw& draw, int64_t extent) {
  const int64_t way = draw.integer("outside", 0, 2);
  // An int64 that would be in range if it were cut to 32 bits.
  const bool wide = draw.call().inputs[1]->tensor.dtype() == DType::int64;
  return way == 0 ? extent : way == 1 ? -extent - 1 : wide ? int64_t{1} << 32 : INT32_MAX;
}

/// The axes over which indices are laid out, each addressing `each`. None is left if there is
/// nothing to address.
Shape draw_index_axes(Draw& draw, const Shape& data, const Shape& each, int64_t positions,
                      bool mostly_distinct) {
  Random& random = draw.random();
  const int64_t most_rank = std::min<int64_t>(4, max_rank - std::ssize(data));
  const int64_t rank =
      draw.integer("index_rank", positions == 0 ? 1 : 0, std::max<int64_t>(most_rank, 1),
                   [&] { return random.weighted({15, 45, 25, 11, 4}); });
  int64_t room = room_to_grow(data, each);
  if (mostly_distinct) room = std::clamp<int64_t>(positions, 1, room);
  const bool fills_room = draw.turn().scale != generators::Scale::ordinary;
  Shape shape;
  for (int slot = 0; slot < rank; ++slot) {
    const int64_t planned =
        fills_room && slot + 1 == rank ? (room + 1) / 2 : sample_count(random, room);
    shape.push_back(draw.extent({"index_extent", -1, slot}, 0, planned));
    room = std::max<int64_t>(room / std::max<int64_t>(shape.back(), 1), 1);
  }
  if (positions == 0 && element_count(shape) > 0) shape[0] = 0;
  reject_if_vast(data, joined(shape, each));
  return shape;
}

int64_t extent_along_axis(const Case& call) {
  return call.inputs[0]->tensor.shape()[axis_in(call, 0)];
}

void repair_along_axis(Case& call) { repair_indices(*call.inputs[1], {extent_along_axis(call)}); }

std::vector<spec::Rule> rules_along_axis(spec::Rule of_shape) {
  return {{"C1", "indices is int32 or int64"},
          axis_rule("C2"),
          std::move(of_shape),
          {"C4", "each index lies in [-extent, extent)", [](Draw& draw) {
             return plant_index(draw, 1, draw_outside(draw, extent_along_axis(draw.call())));
           }}};
}

size_t indexed_axis(const Call& call) {
  call.require(is_index_dtype(call.input(1).dtype()), "C1");
  return read_axis(call, call.input(0).rank(), "C2");
}

Shape sliced_shape(const Shape& data, size_t axis, const Shape& indices) {
  return joined(joined(part(data, 0, axis), indices), std::span(data).subspan(axis + 1));
}

Shape draw_slices(Draw& draw, bool mostly_distinct) {
  const Shape data = draw.shape({.least_rank = 1});
  const size_t axis = draw.axis_attribute("axis", draw.data(data).rank(), 0);
  const Shape shape =
      draw_index_axes(draw, data, with_extent(data, axis, 1), data[axis], mostly_distinct);
  draw_indices(draw, draw_index_dtype(draw), shape, {{data[axis]}});
  return sliced_shape(data, axis, shape);
}

Places slice_places(const Call& call) {
  const size_t axis = indexed_axis(call);
  const Shape& data = call.input(0).shape();
  Places places{sliced_shape(data, axis, call.input(1).shape()), {}, Around(data, axis).inner};
  call.require(std::ssize(places.shape) <= max_rank, "C3");
  places.starts = read_indices(call, 1, {data[axis]}, "C4");
  return places;
}

/// Models often expand one list of indices over all other axes, and kernels have a path for that.
void draw_expansion(Draw& draw, size_t axis) {
  Input& indices = *draw.call().inputs.back();
  // Indices that have strides already are going to a backend that takes them.
  if (indices.layout.strides.size() < 2 || !draw.chance("expanded", 0.6)) return;
  indices.layout.strides = with_extent(Shape(indices.layout.strides.size(), 0), axis, 1);
  repeat_along_broadcast_axes(indices.tensor, indices.layout);
}

Shape draw_elements(Draw& draw, bool mostly_distinct) {
  const Shape data = draw.shape({.least_rank = 1});
  const size_t axis = draw.axis_attribute("axis", draw.data(data).rank(), 0);
  Random& random = draw.random();
  const double shorter_share = random.among({0.0, 0.0, 0.4, 0.8});
  Shape shape = data;
  for (size_t other = 0; other < shape.size(); ++other) {
    if (other == axis) continue;
    shape[other] -= draw.integer({"shorter_by", static_cast<int>(other)}, 0, data[other], [&] {
      return random.chance(shorter_share) ? data[other] - sample_count(random, data[other]) : 0;
    });
  }
  const int64_t room =
      mostly_distinct ? data[axis] : room_to_grow(data, with_extent(shape, axis, 1));
  shape[axis] =
      draw.extent("index_extent", 0, random.chance(0.3) ? data[axis] : sample_count(random, room));
  if (data[axis] == 0) shape[axis] = 0;
  draw_indices(draw, draw_index_dtype(draw), shape,
               {{data[axis]}, shape[axis], Around(shape, axis).inner, mostly_distinct});
  draw_expansion(draw, axis);
  return shape;
}

Places element_places(const Call& call) {
  const size_t axis = indexed_axis(call);
  const Shape& data = call.input(0).shape();
  const Shape& shape = call.input(1).shape();
  call.require(shape.size() == data.size() &&
                   std::ranges::equal(with_extent(shape, axis, 0), data, std::less_equal()),
               "C3");
  Places places{shape, read_indices(call, 1, {data[axis]}, "C4")};
  const Shape strides = row_major_strides(data);
  Walk across(shape, with_extent(strides, axis, 0));
  for (int64_t& start : places.starts) {
    start = across.offset() + start * strides[axis];
    across.advance();
  }
  return places;
}

bool break_element_shape(Draw& draw) {
  const Shape& data = draw.call().inputs[0]->tensor.shape();
  Shape shape = draw.call().inputs[1]->tensor.shape();
  if (draw.chance("other_rank", 0.3)) {
    shape.push_back(1);
  } else {
    const size_t other = (axis_in(draw.call(), 0) + 1) % shape.size();
    shape[other] = data[other] + 1;
  }
  for (size_t slot = 1; slot < draw.call().inputs.size(); ++slot) zero_input(draw, slot, shape);
  return element_count(shape) > 0;
}

size_t batch_axes(const Case& call) {
  const Value* count = find_value(call.attributes, "batch_dims");
  return count ? static_cast<size_t>(std::get<int64_t>(*count)) : 0;
}

Shape tuple_extents(const Case& call) {
  const size_t batch = batch_axes(call);
  return part(call.inputs[0]->tensor.shape(), batch,
              batch + static_cast<size_t>(call.inputs[1]->tensor.shape().back()));
}

template <bool batched>
Shape draw_tuples(Draw& draw, bool mostly_distinct) {
  const Shape data = draw.shape({.least_rank = 1, .most_rank = max_rank - 1});
  const int rank = draw.data(data).rank();
  const int64_t batch = batched ? draw.integer_attribute("batch_dims", 0, 0, rank - 1) : 0;
  // ScatterND does not rule out tuples of no coordinates, which address the whole tensor.
  const bool whole = !batched && draw.backend_validates() && draw.chance("empty_tuples", 0.02);
  const int64_t length = whole ? 0 : draw.integer("tuple_size", 1, rank - batch);
  const Shape front = part(data, 0, static_cast<size_t>(batch));
  const Shape indexed = part(data, front.size(), static_cast<size_t>(batch + length));
  const Shape back = part(data, front.size() + indexed.size(), data.size());
  const Shape tuples = joined(front, draw_index_axes(draw, data, joined(front, back),
                                                     element_count(indexed), mostly_distinct));
  draw_indices(draw, DType::int64, joined(tuples, Shape{length}),
               {.extents = indexed, .mostly_distinct = mostly_distinct});
  return joined(tuples, back);
}

template <bool batched>
Places tuple_places(const Call& call) {
  const Shape& data = call.input(0).shape();
  const Shape& shape = call.input(1).shape();
  call.require(call.input(1).dtype() == DType::int64, "C1");
  const size_t batch = batch_axes(call.as_case());
  call.require(
      batch < std::min(data.size(), shape.size()) && part(data, 0, batch) == part(shape, 0, batch),
      "C2");
  const auto length = static_cast<size_t>(shape.back());
  call.require(length >= (batched ? 1 : 0) && batch + length <= data.size(), "C3");
  const Integers indices = read_indices(call, 1, tuple_extents(call.as_case()), "C4");
  const Shape back = part(data, batch + length, data.size());
  Places places{joined(part(shape, 0, shape.size() - 1), back), {}, element_count(back)};
  if (element_count(places.shape) == 0) return places;

  const Shape strides = row_major_strides(data);
  const int64_t per_batch = element_count(part(shape, batch, shape.size() - 1));
  const int64_t batch_stride = element_count(part(data, batch, data.size()));
  places.starts.resize(static_cast<size_t>(element_count(places.shape) / places.run));
  auto index = indices.begin();
  auto start = places.starts.begin();
  for (int64_t base = 0; start != places.starts.end(); base += batch_stride) {
    for (int64_t tuple = 0; tuple < per_batch; ++tuple, ++start) {
      *start = base;
      for (size_t axis = batch; axis < batch + length; ++axis) *start += *index++ * strides[axis];
    }
  }
  return places;
}

bool break_tuple_size(Draw& draw) {
  const auto& inputs = draw.call().inputs;
  const Shape& shape = inputs[1]->tensor.shape();
  zero_input(draw, 1, with_extent(shape, shape.size() - 1, inputs[0]->tensor.rank() + 1));
  return true;
}

bool break_batch(Draw& draw) {
  if (batch_axes(draw.call()) == 0) return false;
  const Shape& shape = draw.call().inputs[1]->tensor.shape();
  const bool shorter = shape[0] > 1 && draw.chance("shorter_batch", 0.5);
  zero_input(draw, 1, with_extent(shape, 0, shape[0] + (shorter ? -1 : 1)));
  return draw.call().inputs[1]->tensor.size() > 0;
}

bool break_tuple_range(Draw& draw) {
  const Shape extents = tuple_extents(draw.call());
  return !extents.empty() &&
         plant_index(draw, 1, draw_outside(draw, extents[0]), std::ssize(extents));
}

}  // namespace

Addressing by_slices() {
  return {rules_along_axis({"C3", "the output's rank is at most 16"}), draw_slices,
          repair_along_axis, slice_places};
}

Addressing by_elements() {
  return {rules_along_axis({"C3", "indices has the rank of data, and is no longer but along axis",
                            break_element_shape}),
          draw_elements, repair_along_axis, element_places};
}

Addressing by_tuples(bool batched) {
  return {{{"C1", "indices is int64"},
           {"C2",
            batched ? "data and indices share their first batch_dims axes, and each has more"
                    : "neither data nor indices is a scalar",
            batched ? break_batch : nullptr},
           {"C3",
            batched ? "a tuple has at least one coordinate, and at most one for each other axis"
                    : "a tuple has at most one coordinate for each axis",
            break_tuple_size},
           {"C4", "each index lies in [-extent, extent)", break_tuple_range}},
          batched ? draw_tuples<true> : draw_tuples<false>,
          [](Case& call) { repair_indices(*call.inputs[1], tuple_extents(call)); },
          batched ? tuple_places<true> : tuple_places<false>};
}

}  // namespace opconform::ops
