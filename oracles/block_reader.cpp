#include "oracles/block_reader.hpp"

#include "framework/core/lanes.hpp"
#include "oracles/indexing.hpp"

namespace opconform::oracles {

template <class Value>
BlockReader<Value>::BlockReader(const Tensor& tensor, const Shape& shape) : tensor_(&tensor) {
  const int64_t size = element_count(shape);
  if (tensor.size() == 1) {
    load_lanes(tensor, 0, std::span(block_).first(1));
    std::fill_n(block_.begin(), std::min(size, block_length), Value{block_[0]});
  } else if (tensor.size() < size) {
    stretched_.resize(static_cast<size_t>(tensor.size()));
    load_lanes(tensor, 0, std::span(stretched_));
    Shape outer = shape;
    Shape strides = broadcast_strides(tensor.shape(), shape);
    for (; !outer.empty(); outer.pop_back(), strides.pop_back()) {
      if (run_ == 1) step_ = strides.back();
      if (outer.back() > 1 && strides.back() != step_ * run_) break;
      run_ *= outer.back();
    }
    walk_.emplace(outer, strides);
  }
}

template <class Value>
const Value* BlockReader<Value>::next(int64_t count) {
  const auto block = std::span(block_).first(static_cast<size_t>(count));
  if (walk_) {
    for (int64_t filled = 0; filled < count;) {
      const int64_t some = std::min(run_ - in_run_, count - filled);
      const Value* source = stretched_.data() + walk_->offset() + in_run_ * step_;
      for (int64_t i = 0; i < some; ++i) block.data()[filled + i] = source[i * step_];
      filled += some;
      in_run_ += some;
      if (in_run_ < run_) continue;
      in_run_ = 0;
      walk_->advance();
    }
  } else if (tensor_->size() > 1) {
    load_lanes(*tensor_, done_, block);
  }
  done_ += count;
  return block.data();
}

template class BlockReader<double>;
template class BlockReader<Int128>;

}  // namespace opconform::oracles
