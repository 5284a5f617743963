#include "ops/attention/attention_call.hpp"

#include "ops/reduction/slices.hpp"

namespace opconform::ops {
namespace {

using enum AttentionCall::Slot;

Heads heads_of(const Call& call, size_t slot, const char* attribute) {
  const auto heads = Heads::of(call.input(slot).shape(), call.integer(attribute));
  call.require(heads && call.input(slot).rank() == call.input(q_slot).rank() &&
                   (!call.has(attribute) || call.integer(attribute) == heads->heads),
               "C1");
  return *heads;
}

void require_mask(const Call& call, const Tensor& mask, Shape scores) {
  call.require(mask.dtype() == DType::boolean || mask.dtype() == call.input(q_slot).dtype(), "C6");
  if (mask.rank() > 0) scores.back() = std::min(scores.back(), mask.shape().back());
  call.require(oracles::broadcast_shapes(mask.shape(), scores) == scores, "C7");
}

/// In its batch, or in the size of a head.
bool break_key(Draw& draw) {
  const bool packed = draw.call().inputs[k_slot]->tensor.rank() == 3;
  return break_extent(draw, k_slot, packed || draw.chance("breaks_batch", 0.5) ? 0 : -1);
}

bool break_value(Draw& draw) {
  return break_extent(draw, v_slot, draw.chance("breaks_batch", 0.3) ? 0 : -2);
}

bool break_past(Draw& draw) {
  return break_extent(draw, draw.chance("breaks_value", 0.5) ? past_value_slot : past_key_slot,
                      static_cast<int>(draw.integer("broken_axis", 0, 3)));
}

bool break_mask(Draw& draw) {
  const int64_t queries = draw.call().inputs[q_slot]->tensor.shape().end()[-2];
  const auto& inputs = draw.call().inputs;
  if (inputs.size() <= mask_slot || !inputs[mask_slot]) return false;
  draw.reshape_input(mask_slot, {queries, inputs[mask_slot]->tensor.shape().back()});
  return break_extent(draw, mask_slot, 0);
}

}  // namespace

AttentionCall::AttentionCall(const Call& call)
    : q(heads_of(call, q_slot, "q_num_heads")),
      k(heads_of(call, k_slot, "kv_num_heads")),
      v(heads_of(call, v_slot, "kv_num_heads")),
      mask(call.optional_input(mask_slot)),
      lengths(call.optional_input(lengths_slot)) {
  const auto is_usual_float = [](DType dtype) {
    return std::ranges::count(dtypes::floats(), dtype) > 0;
  };
  call.require(call.input(k_slot).dtype() == call.input(q_slot).dtype() &&
                   is_usual_float(call.input(v_slot).dtype()) &&
                   is_usual_float(call.dtype("softmax_precision")),
               "C2");
  call.require(k.batch == q.batch && k.size == q.size && k.heads > 0 && q.heads % k.heads == 0,
               "C3");
  call.require(v.batch == k.batch && v.heads == k.heads && v.length == k.length, "C4");
  const Tensor* past_key = call.optional_input(past_key_slot);
  const Tensor* past_value = call.optional_input(past_value_slot);
  has_past = past_key != nullptr || past_value != nullptr;
  if (has_past) {
    call.require(past_key != nullptr && past_value != nullptr && past_key->rank() == 4, "C5");
    past_length = past_key->shape()[2];
    call.require(past_key->type() == TensorType{call.input(k_slot).dtype(),
                                                {k.batch, k.heads, past_length, k.size}} &&
                     past_value->type() == TensorType{call.input(v_slot).dtype(),
                                                      {v.batch, v.heads, past_length, v.size}},
                 "C5");
  }
  if (mask != nullptr) require_mask(call, *mask, scores_shape());
  if (lengths != nullptr) {
    call.require(!has_past && lengths->type() == TensorType{DType::int64, {q.batch}}, "C8");
    const int64_t most = has_ambiguous_mask() ? k.length : mask_length();
    for (const int64_t length : lengths->integers())
      call.require(length >= 0 && length <= most, "C8");
  }
  const int64_t mode = call.integer("qk_matmul_output_mode");
  call.require(mode >= 0 && mode <= 3 && call.real("scale") >= 0 && call.real("softcap") >= 0,
               "C9");
}

std::vector<spec::Rule> attention_rules() {
  return {
      {"C1", "q, k and v have rank 4, or rank 3 and head counts that divide their last extents"},
      {"C2", "k has q's dtype; v and softmax_precision are floats of 16 bits or more"},
      {"C3", "k has q's batch and head size, and a head count that divides q's", break_key},
      {"C4", "v has k's batch, head count and length", break_value},
      {"C5", "past_key and past_value come together, and are like k and v but for their length",
       break_past},
      {"C6", "attn_mask is bool, or has q's dtype"},
      {"C7", "attn_mask broadcasts to the scores, though its last axis may be short", break_mask},
      {"C8", "nonpad_kv_seqlen has no past, and one int64 for each sample, within k and the mask"},
      {"C9", "qk_matmul_output_mode is 0 to 3; scale and softcap are not negative"}};
}

}  // namespace opconform::ops
