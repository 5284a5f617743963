#include "ops/indexing/equal_slices.hpp"

#include <bit>

namespace opconform::ops {
namespace {

constexpr uint64_t nan_key = UINT64_MAX;
constexpr uint64_t zero_key = uint64_t{1} << 63;

}  // namespace

uint64_t order_key(const Tensor& x, int64_t lane) {
  if (is_integral(x.dtype()))
    return static_cast<uint64_t>(x.integer(lane)) + (x.dtype() == DType::uint64 ? 0 : zero_key);
  const double value = x.real(lane);
  if (std::isnan(value)) return nan_key;
  const auto bits = std::bit_cast<uint64_t>(std::abs(value));
  return zero_key + (value < 0 ? -bits : bits);
}

ComparedSlices::ComparedSlices(const Tensor& x, const Around& around) : count_(around.extent) {
  const int64_t run = around.inner * (is_complex(x.dtype()) ? 2 : 1);
  width_ = static_cast<size_t>(around.outer * run);
  keys_.reserve(static_cast<size_t>(x.lanes()));
  for (int64_t slice = 0; slice < count_ && width_ > 0; ++slice) {
    for (int64_t row = 0; row < around.outer; ++row) {
      for (int64_t i = 0; i < run; ++i)
        keys_.push_back(order_key(x, (row * count_ + slice) * run + i));
    }
  }
  hold_nan_ = !is_integral(x.dtype()) && std::ranges::count(keys_, nan_key) > 0;
}

Groups ComparedSlices::group(bool nans_are_equal) const {
  // Open addressing: with a million slices, a node for each would take most of the run.
  constexpr int64_t vacant = -1;
  Integers table(std::bit_ceil(2 * static_cast<size_t>(count_) + 1), vacant);
  const auto entry_for = [&](std::span<const uint64_t> keys, const Integers& firsts) -> int64_t& {
    uint64_t hash = 0;
    for (const uint64_t key : keys) hash = Random(hash ^ key).bits();
    for (;; ++hash) {
      int64_t& entry = table[hash & (table.size() - 1)];
      if (entry == vacant || std::ranges::equal(keys, keys_of(firsts[static_cast<size_t>(entry)])))
        return entry;
    }
  };
  Groups groups;
  groups.of_slice.reserve(static_cast<size_t>(count_));
  for (int64_t slice = 0; slice < count_; ++slice) {
    const auto keys = keys_of(slice);
    int64_t own = vacant;
    const bool stands_alone = hold_nan_ && !nans_are_equal && std::ranges::count(keys, nan_key) > 0;
    int64_t& group = stands_alone ? own : entry_for(keys, groups.firsts);
    if (group == vacant) {
      group = std::ssize(groups.firsts);
      groups.firsts.push_back(slice);
      groups.counts.push_back(0);
    }
    ++groups.counts[static_cast<size_t>(group)];
    groups.of_slice.push_back(group);
  }
  return groups;
}

Groups ComparedSlices::sorted(const Groups& groups, bool nan_first,
                              const Integers& preferred) const {
  Integers precedence(static_cast<size_t>(count_));
  for (int64_t place = 0; const int64_t slice : preferred) {
    if (0 <= slice && slice < count_) precedence[static_cast<size_t>(slice)] = place++;
  }
  // Adding 1 takes the key of NaN round to the least.
  const auto turned = [shift = uint64_t{hold_nan_ && nan_first}](uint64_t key) {
    return key + shift;
  };
  // Each first slice with its first key, which settles most comparisons.
  std::vector<std::pair<uint64_t, int64_t>> order;
  order.reserve(groups.firsts.size());
  for (const int64_t first : groups.firsts)
    order.emplace_back(width_ == 0 ? 0 : turned(keys_of(first)[0]), first);
  std::ranges::sort(order, [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    const auto [left, right] = std::ranges::mismatch(keys_of(a.second), keys_of(b.second));
    if (left != keys_of(a.second).end()) return turned(*left) < turned(*right);
    return std::pair(precedence[static_cast<size_t>(a.second)], a.second) <
           std::pair(precedence[static_cast<size_t>(b.second)], b.second);
  });
  Groups result{.of_slice = groups.of_slice};
  Integers renamed(order.size());
  for (const auto& [key, first] : order) {
    const auto old = static_cast<size_t>(groups.of_slice[static_cast<size_t>(first)]);
    renamed[old] = std::ssize(result.firsts);
    result.firsts.push_back(first);
    result.counts.push_back(groups.counts[old]);
  }
  for (int64_t& group : result.of_slice) group = renamed[static_cast<size_t>(group)];
  return result;
}

}  // namespace opconform::ops
