#include "ops/attention/masking.hpp"

namespace opconform::ops {

Masking::Masking(const AttentionCall& form, bool causal)
    : form_(&form),
      causal_(causal),
      covered_(form.has_ambiguous_mask() ? form.total_length() : form.mask_length()),
      strides_(oracles::broadcast_strides(form.mask != nullptr ? form.mask->shape() : Shape(),
                                          form.scores_shape())) {}

std::vector<Masking> Masking::readings(const AttentionCall& form, bool causal) {
  std::vector<Masking> all{Masking(form, causal)};
  const auto add_each_with = [&](auto edit) {
    for (Masking reading : std::vector(all)) {
      edit(reading);
      all.push_back(std::move(reading));
    }
  };
  if (form.has_ambiguous_mask() && form.mask->rank() > 0)
    add_each_with([](Masking& padded) { padded.covered_ = 1; });
  // The text of ONNX 1.22 has the diagonal start at the first key. That hides a cache which is kept
  // outside the op from its newest queries, and a later correction moves it.
  if (causal && form.lengths != nullptr)
    add_each_with([](Masking& moved) { moved.ends_at_last_key_ = true; });
  return all;
}

MaskRow Masking::row(int64_t sample, int64_t head, int64_t position) const {
  const int64_t length = form_->lengths != nullptr
                             ? static_cast<int64_t>(form_->lengths->integer(sample))
                             : form_->total_length();
  const int64_t diagonal = ends_at_last_key_ ? length - form_->q.length : form_->past_length;
  return {.visible = std::min({covered_, length, causal_ ? diagonal + position + 1 : length}),
          .mask = form_->mask,
          .covered = form_->mask != nullptr ? covered_ : 0,
          .start = sample * strides_[0] + head * strides_[1] + position * strides_[2],
          .step = strides_[3]};
}

}  // namespace opconform::ops
