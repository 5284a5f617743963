#pragma once

#include "ops/attention/heads.hpp"

namespace opconform::ops {

/// A valid call of `attention`, as its extents and inputs.
struct AttentionCall {
  enum Slot : uint8_t {
    q_slot,
    k_slot,
    v_slot,
    mask_slot,
    past_key_slot,
    past_value_slot,
    lengths_slot
  };

  /// Requires every one of `attention_rules`.
  explicit AttentionCall(const Call& call);

  int64_t total_length() const { return past_length + k.length; }
  Heads result() const { return {q.batch, q.heads, q.length, v.size, q.packed}; }
  Shape scores_shape() const { return {q.batch, q.heads, q.length, total_length()}; }
  /// How many keys the mask reaches, before it is padded or broadcast.
  int64_t mask_length() const {
    return mask == nullptr ? total_length() : mask->rank() == 0 ? 1 : mask->shape().back();
  }
  /// A last extent of 1 could be broadcast or padded.
  bool has_ambiguous_mask() const { return total_length() != 1 && mask_length() == 1; }

  Heads q;
  Heads k;
  Heads v;
  bool has_past = false;
  int64_t past_length = 0;
  const Tensor* mask = nullptr;
  const Tensor* lengths = nullptr;
};

std::vector<spec::Rule> attention_rules();

}  // namespace opconform::ops
