#include "ops/indexing/indices.hpp"

namespace opconform::ops {
namespace {

constexpr int64_t default_axis = -2;

bool is_circular(const Case& call) {
  const Value* mode = find_value(call.attributes, "mode");
  return mode != nullptr && std::get<std::string>(*mode) == "circular";
}

/// The last index at which an update fits without wrapping.
int64_t last_start(const Case& call) {
  const size_t axis = axis_in(call, default_axis);
  return call.inputs[0]->tensor.shape()[axis] - call.inputs[1]->tensor.shape()[axis];
}

/// ONNX's formula adds to a write index before it wraps.
bool overflows(const Call& call, int64_t start) {
  const int64_t length = call.input(1).shape()[axis_in(call.as_case(), default_axis)];
  return Int128{start} + length - 1 > INT64_MAX;
}

Signature tensor_scatter_signature(const Call& call) {
  const Tensor& cache = call.input(0);
  const Tensor& update = call.input(1);
  const size_t axis = read_axis(call, cache.rank(), "C1");
  call.require(axis > 0, "C1");
  call.require(update.dtype() == cache.dtype() && update.rank() == cache.rank() &&
                   with_extent(update.shape(), axis, cache.shape()[axis]) == cache.shape() &&
                   last_start(call.as_case()) >= 0,
               "C2");
  Signature signature = like_input(call);
  if (call.optional_input(2) == nullptr) return signature;
  const Integers starts = read_list(call, 2, "C3");
  call.require(std::ssize(starts) == cache.shape()[0], "C3");
  if (starts.empty()) return signature;
  const auto [least, most] = std::ranges::minmax(starts);
  if (!is_circular(call.as_case())) {
    call.require(most <= last_start(call.as_case()), "C4");
    call.require(least >= 0, "C5");
  }
  if (least < 0 || overflows(call, most)) signature.standing = Standing::trapping;
  return signature;
}

void draw_tensor_scatter(Draw& draw) {
  const Shape shape = draw.shape({.least_rank = 2});
  const int rank = draw.data(shape).rank();
  int64_t written = default_axis;
  if (rank == 2 || draw.present("axis")) {
    written = draw.axis("axis", rank);
    if (written == 0 || written == -rank) ++written;
    draw.set("axis", written);
  }
  const size_t axis = *oracles::resolve_axis(written, rank);
  const int64_t extent = shape[axis];
  Random& random = draw.random();
  const int64_t length =
      std::min(draw.extent("sequence_length", 0, sample_count(random, extent)), extent);
  draw.data(with_extent(shape, axis, length));
  const bool circular = draw.option("mode", {"linear", "circular"}) == "circular";
  if (!draw.present("write_indices", 0.85)) return;
  draw_indices(
      draw, DType::int64, {shape[0]},
      {.extents = {circular ? 3 * extent + 1 : extent - length + 1}, .from_either_end = false});
  if (!circular || !random.chance(0.15)) return;
  rework_data(draw, [&](Tensor& starts, int64_t i) {
    const int64_t far = sample_position(random, extent);
    starts.set_integer(i, far < 0 && !random.chance(0.1) ? ~far : far);
  });
}

void expect_cache(const Call& call, Outputs outputs) {
  const Tensor& cache = call.input(0);
  const Tensor& update = call.input(1);
  if (cache.size() == 0) return;
  const size_t axis = axis_in(call.as_case(), default_axis);
  const auto [lines, extent, inner] = Around(cache.shape(), axis);
  const int64_t length = update.shape()[axis];
  const Tensor* starts = call.optional_input(2);
  const int64_t lines_in_a_sample = lines / cache.shape()[0];
  Copies copies(outputs[0]);
  for (int64_t sample = 0, line = 0; line < lines; ++sample) {
    const int64_t written = starts ? static_cast<int64_t>(starts->integer(sample)) : 0;
    if (written > extent && overflows(call, written)) {
      copies.unspecified(lines_in_a_sample * extent * inner);
      line += lines_in_a_sample;
      continue;
    }
    const int64_t start = floor_mod(written, extent);
    const int64_t wrapped = std::max<int64_t>(start + length - extent, 0);
    const int64_t end = start + length - wrapped;
    for (; line < (sample + 1) * lines_in_a_sample; ++line) {
      copies.add(update, ((line + 1) * length - wrapped) * inner, wrapped * inner);
      copies.add(cache, (line * extent + wrapped) * inner, (start - wrapped) * inner);
      copies.add(update, line * length * inner, (length - wrapped) * inner);
      copies.add(cache, (line * extent + end) * inner, (extent - end) * inner);
    }
  }
}

}  // namespace

void add_tensor_scatter(Catalog& catalog) {
  DTypes held = dtypes::all();
  std::erase_if(held, [](DType dtype) { return info(dtype).bits < 4; });
  OpSpec spec =
      moving_op("tensor_scatter", "TensorScatter",
                "writes a stretch of each sequence in a cache, from its own index on", held);
  spec.verdict +=
      " In circular mode only the sequence axis wraps, and a negative index may be refused. So may "
      "one that leaves int64 on the way, whose sample is unspecified.";
  spec.inputs = {{"past_cache"}, {"update"}, {"write_indices", Role::data, true}};
  spec.attributes = {{"axis", default_axis}, {"mode", "linear", {"linear", "circular"}}};
  spec.rules = {{"C1", "axis lies in [-rank, rank), and is not the first",
                 [](Draw& draw) {
                   draw.set("axis", int64_t{0});
                   return true;
                 }},
                {"C2", "update is like past_cache, but may be shorter along axis",
                 [](Draw& draw) { return lengthen_input(draw, 1); }},
                {"C3", "write_indices has one int64 for each sample of the batch",
                 [](Draw& draw) { return lengthen_input(draw, 2); }},
                {"C4", "in linear mode, each update ends within the cache",
                 [](Draw& draw) {
                   return plant_index(
                       draw, 2,
                       draw.chance("overflows", 0.3) ? INT64_MAX : last_start(draw.call()) + 1);
                 }},
                {"C5", "in linear mode, no write index is negative"}};
  spec.draw = draw_tensor_scatter;
  spec.repair = [](Case& call) {
    if (call.inputs.size() < 3 || is_circular(call)) return;
    repair_indices(*call.inputs[2], {std::max<int64_t>(last_start(call), 0) + 1}, false);
  };
  spec.signature = tensor_scatter_signature;
  spec.reference = expect_cache;
  spec.in_place = true;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
