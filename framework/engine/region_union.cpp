#include "framework/engine/region_union.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "framework/core/names.hpp"

namespace opconform::engine {
namespace {

bool includes(const Condition& wide, const Condition& narrow) {
  const auto has_range = [&](const Range& range) {
    const bool all_normal = wide.admits("normal") && !range.contains(0);
    return all_normal || std::ranges::any_of(wide.ranges, [&](const Range& own) {
             return own.contains(range.low) && own.contains(range.high);
           });
  };
  return std::ranges::all_of(narrow.ranges, has_range) &&
         std::ranges::all_of(narrow.words,
                             [&](const std::string& word) { return wide.admits(word); });
}

bool includes(const Conditions& wide, const Conditions& narrow) {
  return std::ranges::all_of(wide, [&](const Condition& condition) {
    const Condition* other = find_condition(narrow, condition.feature);
    return other != nullptr && includes(condition, *other);
  });
}

/// Nothing if that is every dtype.
std::optional<Condition> either(const Condition& left, const Condition& right,
                                const DTypes& dtypes) {
  std::vector<std::string> parts;
  if (left.feature == "dtype") {
    for (const DType dtype : dtypes) {
      if (left.admits(name(dtype)) || right.admits(name(dtype))) parts.emplace_back(name(dtype));
    }
    if (parts.size() == dtypes.size()) return std::nullopt;
  } else {
    for (const auto& [own, other] : {std::pair(&left, &right), std::pair(&right, &left)}) {
      for (const std::string& part : split(own->text, ',')) {
        const Condition alone = Condition::parse(own->feature, part);
        const bool implied =
            includes(*other, alone) && std::ranges::count(split(other->text, ','), part) == 0;
        if (!implied && std::ranges::count(parts, part) == 0) parts.push_back(part);
      }
    }
    if (parts.empty()) return left;
  }
  return Condition::parse(left.feature, fmt::to_string(fmt::join(parts, ",")));
}

/// Makes `left` the union of the two, if that is one region.
bool join(Conditions& left, const Conditions& right, const DTypes& dtypes) {
  if (includes(left, right)) return true;
  if (includes(right, left)) {
    left = right;
    return true;
  }
  const auto differs = [&](const Condition& condition) {
    return std::ranges::count(right, condition) == 0;
  };
  if (left.size() != right.size() || std::ranges::count_if(left, differs) != 1) return false;
  const auto own = std::ranges::find_if(left, differs);
  const Condition* other = find_condition(right, own->feature);
  if (other == nullptr) return false;
  if (const auto both = either(*own, *other, dtypes))
    *own = *both;
  else
    left.erase(own);
  return true;
}

}  // namespace

void simplify_union(std::vector<Conditions>& regions, const DTypes& dtypes) {
  for (size_t before = 0; before != regions.size();) {
    before = regions.size();
    for (size_t first = 0; first < regions.size(); ++first) {
      for (size_t second = regions.size(); --second > first;) {
        if (join(regions[first], regions[second], dtypes))
          regions.erase(regions.begin() + static_cast<ptrdiff_t>(second));
      }
    }
  }
}

Condition loosened(const Condition& values) {
  constexpr int slack = 16;
  Number least = values.admits("normal") ? 0 : infinity;
  for (const Range& range : values.ranges)
    least = std::min(least,
                     range.contains(0) ? 0 : std::min(std::abs(range.low), std::abs(range.high)));
  std::set<std::string> parts(values.words.begin(), values.words.end());
  if (values.admits(0)) parts.insert({"zero", "-0.0", "subnormal"});
  if (least >= slack * slack && least < 0x1p64L) {
    parts.insert(fmt::format("..-{0:.0f},{0:.0f}..", std::ldexp(1.0L, std::ilogb(least)) / slack));
  } else {
    parts.insert("normal");
  }
  return Condition::parse("values", fmt::to_string(fmt::join(parts, ",")));
}

Conditions common_ground(const Conditions& left, const Conditions& right) {
  Conditions common;
  for (const Condition& condition : left) {
    const Condition* other = find_condition(right, condition.feature);
    if (other == nullptr) continue;
    if (condition.feature == "values" && condition != *other) {
      common.push_back(loosened(*either(condition, *other, {})));
    } else if (const auto both = either(condition, *other, dtypes::all())) {
      common.push_back(*both);
    }
  }
  return common;
}

DTypes in_order_of(DTypes all, const DTypes& some) {
  std::erase_if(all, [&](DType dtype) { return std::ranges::count(some, dtype) == 0; });
  return all;
}

}  // namespace opconform::engine
