#include "ops/attention/attention_call.hpp"
#include "ops/attention/attention_reference.hpp"
#include "ops/reduction/tame.hpp"

namespace opconform::ops {
namespace {

using enum AttentionCall::Slot;

Signature attention_signature(const Call& call) {
  const AttentionCall form(call);
  const DType dtype = call.input(q_slot).dtype();
  const DType value_dtype = call.input(v_slot).dtype();
  const int64_t total = form.total_length();
  Signature signature{{{dtype, form.result().shape()},
                       {dtype, {form.k.batch, form.k.heads, total, form.k.size}},
                       {value_dtype, {form.v.batch, form.v.heads, total, form.v.size}},
                       {dtype, form.scores_shape()}}};
  signature.outputs.resize(static_cast<size_t>(std::clamp(call.output_count(), 1, 4)));
  // ONNX says that past and present are used together, but exporters ask for a present alone.
  const bool half_a_cache = form.has_past ? call.output_count() < 3 : call.output_count() > 1;
  const bool needless_counts =
      !form.q.packed && (call.has("q_num_heads") || call.has("kv_num_heads"));
  if (form.has_ambiguous_mask() || half_a_cache || needless_counts || value_dtype != dtype ||
      total == 0 || form.q.size == 0)
    signature.standing = Standing::unsettled;
  return signature;
}

/// The work is the product of all the extents, so they are planned together.
struct Extents {
  int64_t batch, kv_heads, group, q_length, kv_length, past_length, head_size, v_head_size;
};

Extents plan_extents(Draw& draw) {
  Random& random = draw.random();
  const auto few = [&](int64_t most) { return random.chance(0.4) ? 1 : random.between(2, most); };
  const auto near_tile = [&](std::initializer_list<int64_t> tiles) {
    return random.among(tiles) + random.between(-1, 1);
  };
  Extents plan{few(3), few(3), few(3), few(5), random.between(1, 7), random.between(0, 4),
               few(9), few(9)};
  if (draw.turn().scale != generators::Scale::ordinary) {
    // Past the blocks of a fused kernel, along one sequence or the other.
    plan.batch = plan.kv_heads = 1;
    plan.group = few(2);
    const bool many_keys = draw.turn().ordinal % 3 != 1;
    plan.q_length = many_keys ? near_tile({2, 8, 33}) : near_tile({128, 256});
    plan.kv_length = many_keys ? near_tile({256, 513, 1025}) : near_tile({32, 64});
  } else if (random.chance(0.15)) {
    plan.batch = plan.kv_heads = 1;
    plan.q_length = random.chance(0.3) ? 1 : near_tile({4, 8, 16});
    plan.kv_length = near_tile({8, 16, 32, 64});
  } else if (random.chance(0.2)) {
    plan.batch = 1;
    plan.head_size = random.chance(0.5) ? random.among({16, 32, 64}) : near_tile({16, 32, 64, 128});
  }
  if (random.chance(0.5)) plan.v_head_size = plan.head_size;
  if (random.chance(0.2)) plan.kv_length = plan.q_length;
  if (random.chance(0.03))
    *random.among({&plan.batch, &plan.q_length, &plan.kv_length, &plan.v_head_size}) = 0;
  return plan;
}

/// Returns how many keys it covers.
int64_t draw_mask(Draw& draw, const Shape& scores) {
  const int64_t total = scores.back();
  const int64_t covered =
      total > 1 && draw.chance("short_mask", 0.15) ? draw.integer("mask_length", 1, total) : total;
  Shape shape;
  for (auto axis =
           static_cast<int>(3 - draw.integer("mask_axes", 0, 3,
                                             [&] { return draw.random().weighted({1, 6, 3, 8}); }));
       axis < 3; ++axis)
    shape.push_back(draw.chance({"mask_stretched", -1, axis}, axis == 2 ? 0.15 : 0.4)
                        ? 1
                        : scores[static_cast<size_t>(axis)]);
  shape.push_back(covered);
  if (draw.chance("boolean_mask", 0.45)) {
    draw.data(DType::boolean, shape);
  } else {
    draw.data(shape, {.terms = covered, .seeks_maximum = true});
    tame(draw, 0.5, -3, 3);
  }
  return covered;
}

void draw_attributes(Draw& draw) {
  draw.flag("is_causal", false);
  draw.real_attribute("scale", 0, {1, 0.01, 0.125, 0.5, 2});
  if (draw.chance("capped", 0.4)) draw.real_attribute("softcap", 0, {1, 0, 0.5, 2, 30, 50});
  draw.integer_attribute("qk_matmul_output_mode", 0, 0, 3);
  if (draw.present("softmax_precision", 0.15))
    draw.set("softmax_precision",
             std::string(name(draw.dtype_among("softmax_precision", dtypes::floats()))));
}

void draw_attention(Draw& draw) {
  const Extents plan = plan_extents(draw);
  const bool packed = draw.chance("packed", 0.4);
  const Heads k{draw.extent("batch", 0, plan.batch), draw.extent("kv_heads", 1, plan.kv_heads),
                draw.extent("kv_length", 0, plan.kv_length),
                draw.extent("head_size", 1, plan.head_size), packed};
  const Heads q{k.batch, k.heads * draw.extent("group", 1, plan.group),
                draw.extent("q_length", 0, plan.q_length), k.size, packed};
  const Heads v{k.batch, k.heads, k.length, draw.extent("v_head_size", 0, plan.v_head_size),
                packed};
  const DType value_dtype = draw.chance("mixed_dtypes", 0.03)
                                ? draw.dtype_among("v_dtype", dtypes::floats())
                                : draw.dtype();
  // Scores far apart make the softmax a maximum, which hides most faults.
  const double tameness = draw.random().chance(0.65) ? 1 : 0.3;
  const auto add = [&](DType dtype, const Shape& shape, double probability) {
    draw.data(dtype, shape, {.terms = shape.back()});
    tame(draw, probability, -2, 2);
  };
  add(draw.dtype(), q.shape(), tameness);
  add(draw.dtype(), k.shape(), tameness);
  add(value_dtype, v.shape(), 0.5);
  const bool has_past = draw.present("past_key", 0.35);
  const int64_t past = has_past ? draw.extent("past_length", 0, plan.past_length) : 0;
  int64_t covered = past + k.length;
  if (draw.present("attn_mask", 0.55)) {
    covered = draw_mask(draw, {q.batch, q.heads, q.length, covered});
  } else {
    draw.omit();
  }
  const bool has_lengths = !has_past && draw.present("nonpad_kv_seqlen", 0.25);
  if (has_past) {
    add(draw.dtype(), {k.batch, k.heads, past, k.size}, tameness);
    add(value_dtype, {v.batch, v.heads, past, v.size}, 0.5);
  } else if (has_lengths) {
    std::vector<int64_t> lengths;
    for (int sample = 0; sample < q.batch; ++sample)
      lengths.push_back(covered - draw.integer({"padding", -1, sample}, 0, covered));
    draw.omit();
    draw.omit();
    draw.parameter(Tensor::list(DType::int64, lengths));
  }
  if (packed) {
    draw.set("q_num_heads", q.heads);
    draw.set("kv_num_heads", k.heads);
  }
  draw_attributes(draw);
  if (has_past || (!has_lengths && draw.chance("present_alone", 0.25))) draw.outputs(3, 4);
}

std::vector<spec::DerivedFeature> attention_features() {
  const auto feature = [](const char* name, const char* meaning, auto of) -> spec::DerivedFeature {
    return {name, meaning,
            [of](const Call& call) { return static_cast<Number>(of(AttentionCall(call))); }};
  };
  using Form = const AttentionCall&;
  return {
      feature("batch", "how many samples there are", [](Form form) { return form.q.batch; }),
      feature("kv_heads", "how many heads k has", [](Form form) { return form.k.heads; }),
      feature("group", "how many heads of q share one of k",
              [](Form form) { return form.q.heads / form.k.heads; }),
      feature("q_length", "how many queries there are", [](Form form) { return form.q.length; }),
      feature("kv_length", "how many new keys there are", [](Form form) { return form.k.length; }),
      feature("past_length", "how many past keys there are",
              [](Form form) { return form.past_length; }),
      feature("head_size", "the length of a query", [](Form form) { return form.q.size; }),
      feature("v_head_size", "the length of a value", [](Form form) { return form.v.size; }),
      feature("packed", "1 if q has rank 3", [](Form form) { return form.q.packed; }),
      feature("mask_rank", "the rank of the mask, or 0",
              [](Form form) { return form.mask ? form.mask->rank() : 0; }),
      feature("boolean_mask", "1 if there is a mask of bool",
              [](Form form) { return form.mask && form.mask->dtype() == DType::boolean; }),
      feature("mask_shortfall", "how many keys lie past the end of the mask",
              [](Form form) { return form.total_length() - form.mask_length(); }),
      feature("shared_mask_row", "1 if one row of the mask serves several queries", [](Form form) {
        return form.mask &&
               (form.mask->rank() < 2 ? 1 : form.mask->shape().end()[-2]) != form.q.length;
      })};
}

}  // namespace

void add_attention(Catalog& catalog) {
  OpSpec spec = onnx_op("attention", "Attention",
                        "softmax(q k^T * scale + mask) v for each head, with an optional cache",
                        dtypes::floats());
  spec.verdict =
      "Within what the formula can give when each step rounds to q's dtype, adding in any order. A "
      "causal mask lets query i see the past and new keys 0 to i; with nonpad_kv_seqlen, it may "
      "instead end at the last key that counts. A mask of one column may be broadcast or padded. A "
      "row with every key hidden is unspecified, as is one that meets an infinity, or a NaN at a "
      "hidden key.";
  spec.inputs = {{"q"},
                 {"k"},
                 {"v"},
                 {"attn_mask", Role::data, true},
                 {"past_key", Role::data, true},
                 {"past_value", Role::data, true},
                 {"nonpad_kv_seqlen", Role::parameter, true}};
  spec.attributes = {AttributeSpec::flag("is_causal", false),
                     {"kv_num_heads", int64_t{0}, {}, optional},
                     {"q_num_heads", int64_t{0}, {}, optional},
                     {"qk_matmul_output_mode", int64_t{0}},
                     {"scale", 0.0, {}, optional},
                     {"softcap", 0.0},
                     {"softmax_precision", "float32", {}, optional}};
  spec.rules = attention_rules();
  spec.features = attention_features();
  spec.draw = draw_attention;
  spec.tolerates = {{"ignored_softmax_precision",
                     "it sets only the error allowed, and the reference makes none"}};
  spec.signature = attention_signature;
  spec.reference = expect_attention;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
