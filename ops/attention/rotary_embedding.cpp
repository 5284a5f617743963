#include "ops/attention/heads.hpp"
#include "ops/reduction/slices.hpp"
#include "ops/reduction/tame.hpp"
#include "oracles/formula.hpp"

namespace opconform::ops {
namespace {

enum Slot : uint8_t { x_slot, cos_slot, sin_slot, positions_slot };

struct Rotation {
  Heads x;
  int64_t pairs;  ///< In each head.
};

Rotation rotation_of(const Call& call) {
  const auto x = Heads::of(call.input(x_slot).shape(), call.integer("num_heads"));
  call.require(x && x->size % 2 == 0, "C1");
  const int64_t asked = call.integer("rotary_embedding_dim");
  call.require(asked >= 0 && asked <= x->size && asked % 2 == 0, "C2");
  const int64_t pairs = (asked == 0 ? x->size : asked) / 2;
  const Tensor& cosines = call.input(cos_slot);
  const Tensor* positions = call.optional_input(positions_slot);
  call.require(cosines.dtype() == call.input(x_slot).dtype() &&
                   call.input(sin_slot).type() == cosines.type(),
               "C3");
  call.require(positions != nullptr ? cosines.rank() == 2 && cosines.shape()[1] == pairs
                                    : cosines.shape() == Shape{x->batch, x->length, pairs},
               "C4");
  if (positions != nullptr) {
    call.require(positions->type() == TensorType{DType::int64, {x->batch, x->length}}, "C5");
    for (const int64_t position : positions->integers())
      call.require(position >= 0 && position < cosines.shape()[0], "C6");
  }
  return {*x, pairs};
}

template <class Real>
void expect_rotated(const Call& call, Output& output) {
  const auto [heads, pairs] = rotation_of(call);
  const Tensor& x = call.input(x_slot);
  const Tensor* positions = call.optional_input(positions_slot);
  const bool interleaved = call.integer("interleaved") != 0;
  const oracles::Formula<Real> math(x.dtype(), call.allowances());
  const auto product = [&](const auto& a, const auto& b) {
    return math.stored(math.multiply(a, b), x.dtype());
  };
  for (int64_t token = 0; token < heads.batch * heads.length && x.size() > 0; ++token) {
    const int64_t angles =
        pairs * (positions != nullptr ? static_cast<int64_t>(positions->integer(token)) : token);
    for (int64_t head = 0; head < heads.heads; ++head) {
      const int64_t start = heads.start(token / heads.length, head, token % heads.length);
      for (int64_t pair = 0; pair < pairs; ++pair) {
        const int64_t first = start + (interleaved ? 2 * pair : pair);
        const int64_t second = first + (interleaved ? 1 : pairs);
        const auto cosine = math.read(call.input(cos_slot), angles + pair);
        const auto sine = math.read(call.input(sin_slot), angles + pair);
        const auto a = math.read(x, first);
        const auto b = math.read(x, second);
        math.expect(output, first, math.subtract(product(cosine, a), product(sine, b)));
        math.expect(output, second, math.add(product(sine, a), product(cosine, b)));
      }
      output.expect_copy(start + 2 * pairs, x, start + 2 * pairs, heads.size - 2 * pairs);
    }
  }
}

void draw_rotation(Draw& draw) {
  const Shape axes = draw.shape({.least_rank = 4, .most_rank = 4});
  Heads x{axes[0], axes[1], axes[2], axes[3] + axes[3] % 2, draw.chance("packed", 0.5)};
  x.packed = x.packed && x.heads > 0;
  if (x.packed || (x.heads > 0 && draw.present("num_heads", 0.2))) draw.set("num_heads", x.heads);
  int64_t pairs = x.size / 2;
  if (draw.present("rotary_embedding_dim", 0.5)) {
    const int64_t asked = draw.integer("rotated_pairs", 0, pairs);
    draw.set("rotary_embedding_dim", 2 * asked);
    if (asked > 0) pairs = asked;
  }
  draw.flag("interleaved", false);
  draw.data(x.shape());
  const bool looks_up = draw.present("position_ids");
  const int64_t rows =
      looks_up ? draw.extent("cache_rows", 1, draw.random().between(1, 2 * x.length + 3)) : 0;
  for (int cache = 0; cache < 2; ++cache) {
    draw.data(looks_up ? Shape{rows, pairs} : Shape{x.batch, x.length, pairs});
    tame(draw, 0.7, -1, 1);
  }
  if (!looks_up) return;
  draw.data(DType::int64, {x.batch, x.length});
  tame(draw, 0.7, 0, static_cast<double>(rows));
}

/// Past every cache. It stands for a broken rule, so it is never repaired.
constexpr int64_t stray_position = 1'000'000'007;

void repair_positions(Case& call) {
  if (call.inputs.size() <= positions_slot) return;
  Tensor& positions = call.inputs[positions_slot]->tensor;
  const int64_t rows = call.inputs[cos_slot]->tensor.shape()[0];
  for (int64_t i = 0; i < positions.size(); ++i) {
    const auto position = static_cast<int64_t>(positions.integer(i));
    if (position != stray_position) positions.set_integer(i, (position % rows + rows) % rows);
  }
}

bool break_sines(Draw& draw) { return break_extent(draw, sin_slot, -1); }

bool break_cache_width(Draw& draw) {
  break_extent(draw, cos_slot, -1);
  draw.reshape_input(sin_slot, draw.call().inputs[cos_slot]->tensor.shape());
  return true;
}

bool break_position_count(Draw& draw) {
  if (!break_extent(draw, positions_slot, 1)) return false;
  repair_positions(draw.call());
  return true;
}

bool break_position(Draw& draw) {
  auto& inputs = draw.call().inputs;
  if (inputs.size() <= positions_slot || inputs[x_slot]->tensor.size() == 0) return false;
  inputs[positions_slot]->tensor.set_integer(0, stray_position);
  inputs[positions_slot]->layout = {};
  return true;
}

}  // namespace

void add_rotary_embedding(Catalog& catalog) {
  OpSpec spec = onnx_op("rotary_embedding", "RotaryEmbedding",
                        "rotates pairs of features by angles that depend on position",
                        {DType::float32, DType::float16, DType::bfloat16});
  spec.verdict =
      "Within what cos * a - sin * b and sin * a + cos * b can give when each step rounds to the "
      "dtype. Features that are not rotated are copied.";
  spec.inputs = {{"x"}, {"cos_cache"}, {"sin_cache"}, {"position_ids", Role::data, true}};
  spec.attributes = {AttributeSpec::flag("interleaved", false),
                     {"num_heads", int64_t{0}, {}, optional},
                     {"rotary_embedding_dim", int64_t{0}}};
  spec.rules = {
      {"C1", "x has rank 4, or rank 3 and num_heads; a head's size is even"},
      {"C2", "rotary_embedding_dim is even, and at most a head's size"},
      {"C3", "the caches have x's dtype, and one shape", break_sines},
      {"C4", "a cache has an angle for each pair, by position or else by token", break_cache_width},
      {"C5", "position_ids has an int64 for each token", break_position_count},
      {"C6", "each position is a row of the caches", break_position}};
  spec.features = {
      {"spare_rows", "the rows of a cache less the length of a sequence", [](const Call& call) {
         const Shape& cache = call.input(cos_slot).shape();
         return cache[cache.size() - 2] - rotation_of(call).x.length;
       }}};
  spec.draw = draw_rotation;
  spec.repair = repair_positions;
  spec.signature = [](const Call& call) {
    rotation_of(call);
    return like_input(call);
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    expect_rotated<double>(call, outputs[0]);
  };
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
