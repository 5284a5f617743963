#include "generators/shrink/transplant.hpp"

#include <algorithm>

namespace opconform::generators {
namespace {

constexpr size_t most_packed = 16;

void fill_plain(Tensor& tensor, int64_t slot) {
  // Prime periods, so that no shift by a row or a vector goes unseen.
  const int64_t period = tensor.dtype() == DType::boolean ? 2 : slot % 2 == 0 ? 7 : 11;
  const int64_t count = std::min(tensor.size(), period);
  const int64_t parts = is_complex(tensor.dtype()) ? 2 : 1;
  for (int64_t lane = 0; lane < count * parts; ++lane) {
    tensor.set(lane, tensor.dtype() == DType::boolean ? 1 - lane : 1 + lane + slot);
  }
  for (int64_t done = count; done < tensor.size(); done *= 2) {
    tensor.copy(done, tensor, 0, std::min(done, tensor.size() - done));
  }
}

void crop(Tensor& target, const Tensor& source, bool from_end) {
  const bool fits = std::ranges::equal(target.shape(), source.shape(), std::less_equal());
  if (!fits) {
    const int64_t count = std::min(target.size(), source.size());
    return target.copy(from_end ? target.size() - count : 0, source,
                       from_end ? source.size() - count : 0, count);
  }
  const Shape strides = row_major_strides(source.shape());
  int64_t start = 0;
  for (size_t axis = 0; from_end && axis < strides.size(); ++axis) {
    start += (source.shape()[axis] - target.shape()[axis]) * strides[axis];
  }
  Walk walk(target.shape(), strides);
  for (int64_t i = 0; i < target.size(); ++i, walk.advance()) {
    target.copy(i, source, start + walk.offset());
  }
}

bool pack(Tensor& target, const Tensor& source, Transplant way) {
  const Tensor zero = Tensor::scalar(source.dtype(), 0);
  const Tensor one = Tensor::scalar(source.dtype(), 1);
  std::vector<int64_t> kept;
  int64_t ones = 0;
  for (int64_t i = 0; i < source.size(); ++i) {
    if (std::ranges::equal(source.element(i), one.bytes())) {
      ++ones;
    } else if (!std::ranges::equal(source.element(i), zero.bytes())) {
      kept.push_back(i);
      if (kept.size() > most_packed) return false;
    }
  }
  const int64_t count = std::ssize(kept);
  const bool among_ones = count == 0 ? ones > 0 : 2 * ones > source.size() - count;
  const int64_t start = way == Transplant::pack_end ? target.size() - count : 0;
  for (int64_t i = 0; i < target.size(); ++i) {
    const int64_t place = way == Transplant::repeat && count > 0 ? i % count : i - start;
    if (place >= 0 && place < count) {
      target.copy(i, source, kept[static_cast<size_t>(place)]);
    } else {
      target.copy(i, among_ones ? one : zero, 0);
    }
  }
  return true;
}

}  // namespace

bool transplant(Case& target, const Case& source, Transplant way) {
  for (size_t slot = 0; slot < target.inputs.size(); ++slot) {
    auto& input = target.inputs[slot];
    if (!input || input->role != Role::data) continue;
    const bool has_source = slot < source.inputs.size() && source.inputs[slot] &&
                            source.inputs[slot]->tensor.dtype() == input->tensor.dtype();
    if (way == Transplant::plain || !has_source) {
      fill_plain(input->tensor, static_cast<int64_t>(slot));
    } else if (way == Transplant::crop_start || way == Transplant::crop_end) {
      crop(input->tensor, source.inputs[slot]->tensor, way == Transplant::crop_end);
    } else if (!pack(input->tensor, source.inputs[slot]->tensor, way)) {
      return false;
    }
    repeat_along_broadcast_axes(input->tensor, input->layout);
  }
  return true;
}

}  // namespace opconform::generators
