#include "ops/reduction/slices.hpp"

namespace opconform::ops {

Rows::Rows(const Shape& shape, size_t axis) : length_(shape[axis]) {
  for (size_t other = 0; other < shape.size(); ++other) {
    if (other != axis) count_ *= shape[other];
    if (other > axis) stride_ *= shape[other];
  }
}

spec::Rule axis_rule() {
  return {"C1", "axis lies in [-rank, rank)", [](Draw& draw) {
            draw.set("axis", missing_axis(draw, draw.call().inputs[0]->tensor.rank()));
            return true;
          }};
}

size_t axis_of(const Call& call) {
  const auto axis = oracles::resolve_axis(call.integer("axis"), call.input(0).rank());
  call.require(axis.has_value(), "C1");
  return *axis;
}

Rows rows_of(const Call& call) { return {call.input(0).shape(), axis_of(call)}; }

std::vector<bool> listed_axes(const Call& call, const std::vector<int64_t>& axes) {
  std::vector<bool> listed(call.input(0).shape().size());
  for (const int64_t each : axes) {
    const auto axis = oracles::resolve_axis(each, call.input(0).rank());
    call.require(axis.has_value(), "C2");
    call.require(!listed[*axis], "C3");
    listed[*axis] = true;
  }
  return listed;
}

int64_t terms_along(const Shape& shape, const std::vector<int64_t>& axes) {
  int64_t terms = axes.empty() ? element_count(shape) : 1;
  for (const int64_t axis : axes)
    terms *= shape[*oracles::resolve_axis(axis, static_cast<int>(shape.size()))];
  return terms;
}

Shape reduced_shape(const Shape& shape, const std::vector<bool>& reduced, bool keeps) {
  Shape result;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (keeps || !reduced[axis]) result.push_back(reduced[axis] ? 1 : shape[axis]);
  }
  return result;
}

bool break_extent(Draw& draw, size_t slot, int axis) {
  const auto& inputs = draw.call().inputs;
  if (slot >= inputs.size() || !inputs[slot]) return false;
  Shape shape = inputs[slot]->tensor.shape();
  const auto place = oracles::resolve_axis(axis, static_cast<int>(shape.size()));
  if (!place) return false;
  int64_t& extent = shape[*place];
  extent =
      extent > 2 && draw.chance("too_short", 0.5) ? extent - 1 : std::max<int64_t>(extent + 1, 2);
  draw.reshape_input(slot, shape);
  return true;
}

spec::DerivedFeature terms_feature(std::function<Number(const Call&)> value) {
  return {"terms", "how many elements of the first input make one result", std::move(value)};
}

spec::DerivedFeature magnitude_feature() {
  return {"magnitude", "the largest finite magnitude in the first input", [](const Call& call) {
            const Tensor& data = call.input(0);
            Number largest = 0;
            for (int64_t i = 0; i < data.size(); ++i) {
              if (std::isfinite(data.real(i)))
                largest = std::max(largest, std::abs(data.number(i)));
            }
            return largest;
          }};
}

Marks marks_of_slices(const Slices& slices, const Marks& marks) {
  Marks result(static_cast<size_t>(slices.count()));
  for_each_slice(slices, [&](int64_t slice, auto offsets) {
    offsets(
        [&](int64_t i) { result[static_cast<size_t>(slice)] |= marks[static_cast<size_t>(i)]; });
  });
  return result;
}

Marks marks_along_rows(const Rows& rows, const Marks& marks) {
  Marks result(marks.size());
  for (int64_t number = 0; number < rows.count(); ++number) {
    const Row row = rows[number];
    uint8_t all = 0;
    for (int64_t i = 0; i < row.length; ++i) all |= marks[static_cast<size_t>(row[i])];
    for (int64_t i = 0; i < row.length; ++i) result[static_cast<size_t>(row[i])] = all;
  }
  return result;
}

}  // namespace opconform::ops
