#include "generators/chooser.hpp"

#include <algorithm>

namespace opconform::generators {

Chooser::Chooser(const Conditions& where, uint64_t seed, const Choices* replayed)
    : where_(where), random_(seed), replayed_(replayed) {
  record_.reserve(24);
}

Number Chooser::narrow(const Condition& condition, Range bounds, DType dtype, Number natural) {
  if (condition.ranges.empty()) return natural;
  const Range range = random_.among(condition.ranges);
  const bool open = std::isinf(range.low) || std::isinf(range.high);
  if (condition.admits(natural) && random_.chance(open ? 1 : 0.25)) return natural;

  Number low = std::max(range.low, bounds.low);
  Number high = std::min(range.high, bounds.high);
  constexpr Number reach = 64;
  if (std::isinf(range.high)) high = std::min(high, low + std::abs(low) + reach);
  if (std::isinf(range.low)) low = std::max(low, high - std::abs(high) - reach);
  // With no overlap the case cannot fit, and is dropped when it is checked against `--where`.
  if (!(low <= high)) return natural;
  if (!is_integral(dtype)) return nearest_value(dtype, low + (high - low) * random_.unit());
  low = std::ceil(low);
  return nearest_value(dtype, low + std::floor((std::floor(high) - low + 1) * random_.unit()));
}

Number Chooser::record(Choice choice, DType dtype, Number sampled) {
  choice.value = sampled;
  if (replaying()) {
    const auto recorded = std::ranges::find_if(*replayed_, [&](const Choice& other) {
      return other.key == choice.key && other.kind == choice.kind;
    });
    choice.value =
        nearest_value(dtype, recorded == replayed_->end() ? choice.simplest : recorded->value);
  } else if (choice.kind == ChoiceKind::integer || choice.kind == ChoiceKind::value ||
             choice.kind == ChoiceKind::axis) {
    if (const Condition* condition = where(choice.key.name)) {
      choice.value = narrow(*condition, choice.bounds, dtype, sampled);
    }
  }
  choice.value = std::clamp(choice.value, choice.bounds.low, choice.bounds.high);
  record_.push_back(choice);
  return choice.value;
}

bool Chooser::present(Key key, double probability) {
  const auto sample = [&] {
    const Condition* condition = where(key.name);
    if (condition == nullptr) return random_.chance(probability);
    if (!condition->admits("omitted")) return true;
    return condition->words.size() + condition->ranges.size() > 1 && random_.chance(probability);
  };
  return integer(key, 0, 1, sample, ChoiceKind::presence) != 0;
}

size_t Chooser::pick(Key key, std::span<const std::string_view> names, size_t preferred) {
  const auto sample = [&] {
    const Condition* condition = where(key.name);
    if (condition == nullptr) return preferred;
    std::vector<size_t> admitted;
    for (size_t i = 0; i < names.size(); ++i) {
      if (condition->admits_text(names[i])) admitted.push_back(i);
    }
    return admitted.empty() ? preferred : random_.among(admitted);
  };
  return static_cast<size_t>(integer(key, 0, std::ssize(names) - 1, sample, ChoiceKind::option));
}

}  // namespace opconform::generators
