#include "generators/extents.hpp"

#include <fmt/format.h>

#include <array>
#include <functional>
#include <numeric>

#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"
#include "framework/core/text.hpp"

namespace opconform::generators {
namespace {

/// What `--where extent` alone may make of one tensor.
constexpr int64_t most_unasked_elements = int64_t{1} << 22;

/// One below, at or one above a multiple of a vector or tile size.
int64_t edge_extent(Random& random, int64_t least, int64_t most) {
  const auto width = [](int64_t x) {
    return static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(x)));
  };
  const int64_t power = int64_t{1} << (random.between(width(least), width(most)) - 1);
  const int64_t multiple = random.chance(0.25) ? power + power / 2 : power;
  return std::clamp(multiple + random.between(-1, 1), least, most);
}

int64_t any_extent(Random& random, int64_t most) {
  if (most <= 4) return random.between(1, most);
  switch (random.weighted({15, 30, 35, 20})) {
    case 0:
      return 1;
    case 1:
      return random.between(2, std::min<int64_t>(most, 9));
    case 2:
      return edge_extent(random, 3, std::min<int64_t>(most, 257));
    default:
      return random.between(2, std::min<int64_t>(most, 140));
  }
}

class Planner {
 public:
  Planner(Chooser& chooser, const AxesRequest& request)
      : chooser_(chooser),
        random_(chooser.random()),
        request_(request),
        extents_(static_cast<size_t>(request.count), 1),
        order_(extents_.size()),
        least_(std::max<int64_t>(request.least_extent, 1)) {
    std::iota(order_.begin(), order_.end(), 0);
    for (size_t i = 1; i < order_.size(); ++i) {
      std::swap(order_[i],
                order_[static_cast<size_t>(random_.between(0, static_cast<int64_t>(i)))]);
    }
  }

  Shape plan(Turn turn) {
    if (extents_.empty()) return {};
    const Condition* elements = chooser_.where("elements");
    const Condition* extent = chooser_.where("extent");
    if (elements == nullptr && extent == nullptr) {
      plan_freely(turn);
    } else {
      plan_within(elements, extent);
    }
    for (int64_t& each : extents_) each = std::max(each, request_.least_extent);
    return std::move(extents_);
  }

 private:
  void plan_freely(Turn turn) {
    if (turn.scale == Scale::ordinary) return plan_ordinary();
    const int64_t least = turn.scale == Scale::huge ? 1 << 20 : 1 << 16;
    const int64_t target =
        least + random_.between(1, turn.scale == Scale::huge ? least / 16 : least);
    if (turn.ordinal % 5 % 2 == 1) {
      one_long_axis(target, turn.scale == Scale::huge ? 1 : 3);
    } else if (shared() && turn.scale == Scale::large && turn.ordinal % 5 != 0) {
      slab(turn.ordinal / 2, 70, 4100);
    } else {
      spread(shared() ? target * 20 : target);
      cap(target * 2);
    }
  }

  void plan_ordinary() {
    const int64_t sharing = shared() ? 8 : 1;
    switch (random_.weighted({30, 46, 15, 9})) {
      case 0:
        fill(64 * sharing, 4);
        break;
      case 1:
        fill(512 * sharing);
        break;
      case 2:
        if (shared() && random_.chance(0.2)) return slab(random_.between(0, 3), 34, 1100);
        fill(16384 * sharing);
        cap(32768);
        break;
      default:
        one_long_axis(
            random_.chance(0.6) ? edge_extent(random_, 255, 8193) : random_.between(257, 5000), 8);
    }
    if (random_.chance(0.07)) {
      extents_[order_.back()] = 0;
      if (random_.chance(0.2)) extents_[random_.among(order_)] = 0;
    }
  }

  void plan_within(const Condition* elements, const Condition* extent) {
    int64_t target = most_unasked_elements;
    if (elements != nullptr) {
      target = chooser_.narrow(*elements, any_extent(random_, 512));
    }
    if (extent != nullptr) {
      least_ = max_elements;
      for (int64_t& each : extents_) {
        each = chooser_.narrow(*extent, any_extent(random_, 64));
      }
      for (const Range& range : extent->ranges) {
        least_ = static_cast<int64_t>(std::clamp<Number>(range.low, 1, least_));
      }
      if (elements == nullptr || !elements->admits(largest_tensor())) cap(target);
    } else if (target == 0) {
      fill(64, 4);
      extents_[request_.favoured < 0 ? order_[0] : static_cast<size_t>(request_.favoured)] = 0;
    } else if (shared()) {
      plan_contraction(*elements, target);
    } else {
      spread(target);
      if (elements->admits(element_count(extents_))) return;
      std::ranges::fill(extents_, 1);
      extents_[order_[0]] = target;
    }
  }

  bool shared() const { return !request_.tensors.empty(); }

  /// Gives each axis that is still 1 an extent, keeping their product within `budget`.
  void fill(int64_t budget, int64_t most = max_elements) {
    for (const size_t axis : order_) {
      if (extents_[axis] != 1) continue;
      extents_[axis] = any_extent(random_, std::min(budget, most));
      budget /= extents_[axis];
    }
  }

  void one_long_axis(int64_t extent, int64_t others) {
    const bool favour = request_.favoured >= 0 && random_.chance(0.5);
    extents_[favour ? static_cast<size_t>(request_.favoured) : order_[0]] = extent;
    fill(others);
  }

  /// Whole tiles along two of a contraction's axes, and several panels along the third.
  void slab(int64_t turn, int64_t most_across, int64_t most_along) {
    const auto last_three = std::span(extents_).last(3);
    for (int64_t& extent : last_three) extent = random_.between(most_across / 4, most_across);
    constexpr std::array<size_t, 4> long_axis{1, 0, 1, 2};
    last_three[long_axis[static_cast<size_t>(turn % 4)]] =
        random_.between(most_along / 4, most_along);
  }

  /// Each of a contraction's operands has two of its last three axes.
  void plan_contraction(const Condition& elements, int64_t target) {
    if (elements.admits(1)) {
      fill(8 * target);
      return cap(target);
    }
    auto k = static_cast<int64_t>(std::pow(static_cast<double>(target), random_.uniform(0.4, 0.7)));
    while (k > 1 && !elements.admits(target - target % k)) --k;
    const int64_t other = chooser_.narrow(elements, 0) / k;
    std::ranges::copy(Shape{target / k, k, elements.admits(other * k) ? other : target / k},
                      extents_.end() - 3);
  }

  /// Shares out at least `target` elements unevenly over the axes.
  void spread(int64_t target) {
    // A blocked matrix kernel is chosen only when all three of its extents are large.
    const double unevenness = shared() ? 0.12 : 0.4;
    auto rest = static_cast<double>(target);
    const auto takes_share = [&](size_t axis) { return !shared() || axis + 3 >= order_.size(); };
    std::ranges::stable_partition(order_, std::not_fn(takes_share));
    for (size_t i = 0; i + 1 < order_.size(); ++i) {
      const bool batch = !takes_share(order_[i]);
      const double share = batch ? 0.05
                                 : random_.uniform(1 - unevenness, 1 + unevenness) /
                                       static_cast<double>(std::ranges::count_if(
                                           std::span(order_).subspan(i), takes_share));
      int64_t extent = std::llround(std::pow(rest, share));
      if (extent > 8 && random_.chance(0.5))
        extent = edge_extent(random_, extent / 2 + 1, extent + 1);
      extents_[order_[i]] = std::max<int64_t>(extent, 1);
      rest /= static_cast<double>(extents_[order_[i]]);
    }
    extents_[order_.back()] = static_cast<int64_t>(std::ceil(rest));
  }

  int64_t elements_of(uint32_t tensor) const {
    Shape shape;
    for (size_t axis = 0; axis < extents_.size(); ++axis) {
      if ((tensor >> axis & 1) != 0) shape.push_back(extents_[axis]);
    }
    return element_count(shape);
  }

  uint32_t largest() const {
    if (!shared()) return ~uint32_t{0};
    return std::ranges::max(request_.tensors, {}, [&](uint32_t each) { return elements_of(each); });
  }
  int64_t largest_tensor() const { return elements_of(largest()); }

  /// Halves long axes until no tensor has more than `most` elements, or none can be halved.
  void cap(int64_t most) {
    while (largest_tensor() > most) {
      const uint32_t tensor = largest();
      const auto extent_in_tensor = [&](size_t axis) {
        return (tensor >> axis & 1) * extents_[axis];
      };
      int64_t& longest = extents_[std::ranges::max(order_, {}, extent_in_tensor)];
      if (longest <= least_) return;
      longest = std::max(least_, longest / 2);
    }
  }

  Chooser& chooser_;
  Random& random_;
  const AxesRequest& request_;
  Shape extents_;
  std::vector<size_t> order_;
  int64_t least_;
};

}  // namespace

int sample_rank(Chooser& chooser, Turn turn, int low, int high) {
  Random& random = chooser.random();
  int rank = turn.scale == Scale::ordinary ? random.weighted({6, 22, 24, 18, 14, 9, 4, 2, 1})
                                           : random.weighted({0, 20, 40, 20, 15, 5});
  if (rank < low || rank > high)
    rank = static_cast<int>(random.between(low, std::min(high, low + 2)));
  if (const Condition* condition = chooser.where("rank")) {
    return static_cast<int>(chooser.narrow(*condition, rank, low, high));
  }
  if (const Condition* extent = chooser.where("extent");
      extent != nullptr && !extent->ranges.empty()) {
    const auto least = static_cast<double>(std::ranges::min(extent->ranges, {}, &Range::low).low);
    while (rank > std::max(low, 1) && least > 1 && std::pow(least, rank) > most_unasked_elements)
      --rank;
    return std::clamp(1, rank, std::max(rank, high));
  }
  const Condition* elements = chooser.where("elements");
  return elements != nullptr && !elements->admits(1) ? std::clamp(1, rank, std::max(rank, high))
                                                     : rank;
}

Shape sample_extents(Chooser& chooser, Turn turn, const AxesRequest& request) {
  return Planner(chooser, request).plan(turn);
}

Shape parse_shape(std::string_view text) {
  Shape shape;
  if (text == "scalar") return shape;
  for (const std::string& part : split(text, 'x')) {
    const auto extent = parse_number(part);
    if (!extent || *extent < 0 || *extent > max_elements || *extent != std::floor(*extent)) {
      throw InputError(fmt::format("'{}' is not a shape such as 8x128, 7 or scalar", text));
    }
    shape.push_back(static_cast<int64_t>(*extent));
  }
  if (std::ssize(shape) > max_rank || element_count(shape) > max_elements) {
    throw InputError(fmt::format("shape '{}' is past the limits of rank {} and {} elements", text,
                                 max_rank, max_elements));
  }
  return shape;
}

}  // namespace opconform::generators
