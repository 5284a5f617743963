#include "framework/worker/guarded_buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <new>

namespace opconform::worker {
namespace {

/// Wide enough that an index one whole row out still lands in it.
constexpr size_t guard_size = size_t{16} << 20;
/// A multiple of every page size in use.
constexpr size_t granule = size_t{64} << 10;
constexpr size_t canary_size = 256;
/// Huge as a float of any width, so that a stray read spoils the result too.
constexpr std::byte canary{0x7A};

std::optional<ptrdiff_t> first_damage(std::span<const std::byte> zone, const std::byte* origin) {
  const bool intact =
      zone.empty() ||
      (zone[0] == canary && std::memcmp(zone.data(), zone.data() + 1, zone.size() - 1) == 0);
  if (intact) return std::nullopt;
  return &*std::ranges::find_if(zone, [](std::byte value) { return value != canary; }) - origin;
}

}  // namespace

GuardedBuffer::~GuardedBuffer() {
  if (!mapping_.empty()) munmap(mapping_.data(), mapping_.size());
}

void GuardedBuffer::remap(size_t capacity) {
  if (!mapping_.empty()) munmap(mapping_.data(), mapping_.size());
  mapping_ = usable_ = {};
  const size_t total = capacity + 2 * guard_size;
  void* memory =
      mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  mapping_ = {static_cast<std::byte*>(memory), total};
  if (mprotect(mapping_.data() + guard_size, capacity, PROT_READ | PROT_WRITE) != 0) {
    throw std::bad_alloc();
  }
  usable_ = mapping_.subspan(guard_size, capacity);
}

std::span<std::byte> GuardedBuffer::place(size_t size, const Placement& placement) {
  const size_t needed = size + granule;
  if (needed > usable_.size()) remap((needed + needed / 4) / granule * granule + granule);

  const size_t last_start = usable_.size() - size - placement.readable_past_end - placement.skew;
  const size_t start =
      placement.guard_start ? placement.skew : last_start & ~(placement.alignment - 1);
  placed_ = usable_.subspan(start, size);
  canary_before_ = usable_.first(start).last(std::min(start, canary_size));
  const auto after = usable_.subspan(start + size);
  canary_after_ = after.first(std::min(after.size(), canary_size));
  std::ranges::fill(canary_before_, canary);
  std::ranges::fill(canary_after_, canary);
  return placed_;
}

std::optional<ptrdiff_t> GuardedBuffer::damaged_canary() const {
  if (const auto damage = first_damage(canary_after_, placed_.data())) return damage;
  return first_damage(canary_before_, placed_.data());
}

std::optional<ptrdiff_t> GuardedBuffer::guard_offset(const void* address) const {
  const auto within = [&](std::span<const std::byte> region) {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(region.data()) <
           region.size();
  };
  if (!within(mapping_) || within(usable_)) return std::nullopt;
  return static_cast<const std::byte*>(address) - placed_.data();
}

}  // namespace opconform::worker
