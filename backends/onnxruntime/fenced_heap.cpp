#include "backends/onnxruntime/fenced_heap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <span>

namespace opconform::onnxruntime {
namespace {

/// What ONNX Runtime's own allocator gives, for AVX-512.
constexpr std::align_val_t alignment{64};
/// Huge as a float of any width, but finite: a kernel may multiply unset padding by zero.
constexpr int poison = 0xF7;
/// Of middling size as a float, so that it shows in a sum that reads it, and adding to it shows
/// too.
constexpr int fence_byte = 0x41;
/// A kernel may ask for gigabytes that it never touches.
constexpr size_t most_poisoned = 1 << 20;
/// The last version whose allocators have no function past `Reserve`.
constexpr uint32_t allocator_version = 18;

/// An index that is out by a row or a plane is further out in a larger block. It is a multiple of
/// the alignment.
size_t fence_size(size_t size) { return std::clamp<size_t>(size, 4096, most_poisoned) / 64 * 64; }

/// Null if it is as it was made.
const uint8_t* first_change(std::span<const uint8_t> fence) {
  if (fence[0] == fence_byte && std::memcmp(fence.data(), &fence[1], fence.size() - 1) == 0)
    return nullptr;
  return &*std::ranges::find_if(fence, [](uint8_t each) { return each != fence_byte; });
}

}  // namespace

FencedHeap::FencedHeap() : OrtAllocator{} {
  version = allocator_version;
  Alloc = Reserve = [](OrtAllocator* self, size_t size) {
    return static_cast<FencedHeap*>(self)->allocate(size);
  };
  Free = [](OrtAllocator* self, void* memory) { static_cast<FencedHeap*>(self)->release(memory); };
  Info = [](const OrtAllocator* self) -> const OrtMemoryInfo* {
    return static_cast<const FencedHeap*>(self)->info_;
  };
}

void FencedHeap::begin_call() {
  const std::scoped_lock lock(mutex_);
  of_sessions_.merge(of_this_call_);
  stray_write_.clear();
}

std::string FencedHeap::stray_write() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [block, size] : of_this_call_) inspect(block, size);
  return stray_write_;
}

/// As ONNX Runtime's own does, it gives null for no bytes, and throws for too many.
void* FencedHeap::allocate(size_t size) {
  if (size == 0) return nullptr;
  if (size > PTRDIFF_MAX) throw std::bad_alloc();
  const size_t fence = fence_size(size);
  uint8_t* block = static_cast<uint8_t*>(operator new(size + 2 * fence, alignment)) + fence;
  std::memset(block - fence, fence_byte, fence);
  std::memset(block, poison, std::min(size, most_poisoned));
  std::memset(block + size, fence_byte, fence);
  const std::scoped_lock lock(mutex_);
  of_this_call_.emplace(block, size);
  return block;
}

void FencedHeap::release(void* memory) {
  auto* block = static_cast<uint8_t*>(memory);
  const std::scoped_lock lock(mutex_);
  // Older blocks are freed when some other call needs room in the cache, and that is not to blame.
  Sizes::node_type entry = of_this_call_.extract(block);
  if (entry) {
    inspect(block, entry.mapped());
  } else {
    entry = of_sessions_.extract(block);
  }
  if (entry) operator delete(block - fence_size(entry.mapped()), alignment);
}

void FencedHeap::inspect(const uint8_t* block, size_t size) {
  const size_t fence = fence_size(size);
  for (const uint8_t* start : {block - fence, block + size}) {
    if (const uint8_t* changed = first_change({start, fence})) {
      stray_write_ = fmt::format("wrote byte {} of a buffer that it allocated, which has {} bytes",
                                 changed - block, size);
    }
  }
}

}  // namespace opconform::onnxruntime
