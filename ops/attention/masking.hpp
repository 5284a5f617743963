// Which keys each query of `attention` sees.
#pragma once

#include "ops/attention/attention_call.hpp"

namespace opconform::ops {

/// For one query.
struct MaskRow {
  /// Whether the mask has a number to add to this key's score.
  bool adds_to(int64_t key) const { return key < covered && mask->dtype() != DType::boolean; }
  /// Of this key's element in the mask.
  int64_t index(int64_t key) const { return start + key * step; }
  bool hides(int64_t key) const {
    return key >= visible || (key < covered && !adds_to(key) && mask->integer(index(key)) == 0);
  }

  int64_t visible = 0;  ///< All keys from this one on are hidden.
  const Tensor* mask = nullptr;
  int64_t covered = 0;  ///< How many keys have an element in the mask.
  int64_t start = 0;
  int64_t step = 0;
};

/// One way to read a call's `attn_mask`, `is_causal` and `nonpad_kv_seqlen` together.
class Masking {
 public:
  /// Every way that ONNX leaves open, the most literal first.
  static std::vector<Masking> readings(const AttentionCall& form, bool causal);

  MaskRow row(int64_t sample, int64_t head, int64_t position) const;

 private:
  Masking(const AttentionCall& form, bool causal);

  const AttentionCall* form_;
  bool causal_;
  bool ends_at_last_key_ = false;  ///< The diagonal of a causal mask, with `nonpad_kv_seqlen`.
  int64_t covered_;
  Shape strides_;
};

}  // namespace opconform::ops
