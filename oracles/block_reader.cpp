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
    walk_.emplace(shape, broadcast_strides(tensor.shape(), shape));
  }
}

template <class Value>
const Value* BlockReader<Value>::next(int64_t count) {
  const auto block = std::span(block_).first(static_cast<size_t>(count));
  if (walk_) {
    for (Value& value : block) {
      value = stretched_[static_cast<size_t>(walk_->offset())];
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
