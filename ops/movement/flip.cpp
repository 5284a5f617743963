#include "ops/movement/moving.hpp"

namespace opconform::ops {
namespace {

OpSpec array_api_op(const std::string& name, std::string summary) {
  OpSpec spec =
      other_op(name, "the Array API standard's " + name, std::move(summary), dtypes::movable());
  spec.verdict = copy_verdict;
  spec.inputs = {{"x"}};
  spec.attributes = {{"axis", Integers(), {}, optional}};
  spec.rules = {{"C1", "each axis lies in [-rank, rank)"}, {"C2", "no axis is listed twice"}};
  return spec;
}

std::vector<size_t> listed_axes(const Call& call) {
  const int rank = call.input(0).rank();
  return read_axes(call, call.has("axis") ? call.integers("axis") : first_integers(rank), rank,
                   "C1", "C2");
}

OpSpec flip() {
  OpSpec spec = array_api_op("flip", "reverses the listed axes, or all of them");
  spec.draw = [](Draw& draw) {
    const int rank = draw.data(draw.shape()).rank();
    if (draw.present("axis", 0.85)) draw.set("axis", draw.axes("axis", rank));
  };
  spec.signature = [](const Call& call) {
    listed_axes(call);
    return like_input(call);
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    const Shape& shape = call.input(0).shape();
    Shape strides = row_major_strides(shape);
    int64_t start = 0;
    for (const size_t axis : listed_axes(call)) {
      start += (shape[axis] - 1) * strides[axis];
      strides[axis] = -strides[axis];
    }
    oracles::expect_view(outputs[0], call.input(0), shape, strides, start);
  };
  return spec;
}

void draw_roll(Draw& draw) {
  const Tensor& x = draw.data(draw.shape());
  const Integers axes = draw.present("axis", 0.8) ? draw.axes("axis", x.rank()) : Integers();
  if (axes.empty()) return draw.set("shift", Integers{draw_position(draw, "shift", x.size())});
  draw.set("axis", axes);
  Integers shifts;
  for (const int64_t listed : axes) {
    const size_t axis = *oracles::resolve_axis(listed, x.rank());
    const int64_t reach = x.shape()[axis] * draw.random().among({1, 1, 3});
    shifts.push_back(draw_position(draw, {"shift", static_cast<int>(axis)}, reach));
  }
  if (draw.chance("one_shift", 0.15)) shifts.resize(1);
  draw.set("shift", shifts);
}

oracles::AxisMap rolled(int64_t extent, int64_t shift) {
  const int64_t wrapped = floor_mod(shift, extent);
  oracles::AxisMap map;
  map.append(extent - wrapped, wrapped);
  map.append(0, extent - wrapped);
  return map;
}

void expect_rolled(const Call& call, Outputs outputs) {
  const Tensor& x = call.input(0);
  const Integers& shifts = call.integers("shift");
  if (x.size() == 0) return;
  if (!call.has("axis")) {
    const int64_t wrapped = floor_mod(shifts[0], x.size());
    outputs[0].expect_copy(0, x, x.size() - wrapped, wrapped);
    return outputs[0].expect_copy(wrapped, x, 0, x.size() - wrapped);
  }
  std::vector<oracles::AxisMap> maps;
  for (const int64_t extent : x.shape()) maps.push_back(rolled(extent, 0));
  for (size_t i = 0; const size_t axis : listed_axes(call))
    maps[axis] = rolled(x.shape()[axis], shifts[i++ % shifts.size()]);
  oracles::expect_mapped(outputs[0], x, maps, x);
}

int64_t excess_shift(const Call& call) {
  const Tensor& x = call.input(0);
  const Integers& shifts = call.integers("shift");
  const auto excess = [](int64_t shift, int64_t extent) {
    return std::max<int64_t>(std::abs(std::max(shift, -INT64_MAX)) - extent, 0);
  };
  if (!call.has("axis")) return excess(shifts[0], x.size());
  int64_t most = 0;
  for (size_t i = 0; const size_t axis : listed_axes(call))
    most = std::max(most, excess(shifts[i++ % shifts.size()], x.shape()[axis]));
  return most;
}

OpSpec roll() {
  OpSpec spec =
      array_api_op("roll", "shifts elements round the listed axes, or round the flattened tensor");
  spec.attributes.push_back({"shift", Integers(), {}, required});
  spec.rules.push_back({"C3", "there is one shift, or one for each listed axis"});
  spec.features = {
      {"excess_shift", "the most by which a shift is longer than its axis", excess_shift}};
  spec.draw = draw_roll;
  spec.signature = [](const Call& call) {
    const size_t axes = listed_axes(call).size();
    const size_t shifts = call.integers("shift").size();
    call.require(shifts == 1 || (call.has("axis") && shifts == axes), "C3");
    return like_input(call);
  };
  spec.reference = expect_rolled;
  return spec;
}

}  // namespace

void add_flip(Catalog& catalog) {
  catalog.add(flip());
  catalog.add(roll());
}

}  // namespace opconform::ops
