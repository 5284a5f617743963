#include "generators/chooser.hpp"

#include <algorithm>

namespace opconform::generators {

Chooser::Chooser(const Conditions& where, uint64_t seed, const Choices* replayed, bool records)
    : where_(where), random_(seed), replayed_(replayed), records_(records) {
  if (records) record_.reserve(24);
}

/// Nothing where the natural choice, which the condition may have `admitted`, is to stay.
template <class Real>
std::optional<Real> Chooser::draw_within(const Range& range, Real least, Real most, bool admitted,
                                         bool whole) {
  const auto from = static_cast<Real>(range.low);
  const auto to = static_cast<Real>(range.high);
  if (admitted && random_.chance(std::isinf(from) || std::isinf(to) ? 1 : 0.25))
    return std::nullopt;

  Real low = std::max(from, least);
  Real high = std::min(to, most);
  constexpr Real reach = 64;
  if (std::isinf(to)) high = std::min(high, low + std::abs(low) + reach);
  if (std::isinf(from)) low = std::max(low, high - std::abs(high) - reach);
  // With no overlap the case cannot fit, and is dropped when it is checked against `--where`.
  if (!(low <= high)) return std::nullopt;
  if (!whole) return low + (high - low) * random_.unit();
  low = std::ceil(low);
  return low + std::floor((std::floor(high) - low + 1) * random_.unit());
}

Number Chooser::narrow(const Condition& condition, Range bounds, DType dtype, Number natural) {
  if (condition.ranges.empty()) return natural;
  const auto drawn = draw_within(random_.among(condition.ranges), bounds.low, bounds.high,
                                 condition.admits(natural), is_integral(dtype));
  return drawn ? nearest_value(dtype, *drawn) : natural;
}

int64_t Chooser::narrow(const Condition& condition, int64_t natural, int64_t low, int64_t high) {
  // Extended precision is many times slower, and a double holds all but the largest numbers.
  const auto is_small = [](Number end) { return std::abs(end) < 0x1p50; };
  const auto fits_a_double = [&](const Range& range) {
    return (is_small(range.low) || (range.low < 0 && is_small(low))) &&
           (is_small(range.high) || (range.high > 0 && is_small(high)));
  };
  if (condition.ranges.size() != 1 || !fits_a_double(condition.ranges[0])) {
    return static_cast<int64_t>(
        narrow(condition, {Number(low), Number(high)}, DType::int64, natural));
  }
  const Range& range = condition.ranges[0];
  const auto drawn = draw_within(range, static_cast<double>(low), static_cast<double>(high),
                                 range.contains(natural), true);
  return drawn ? static_cast<int64_t>(*drawn) : natural;
}

Number Chooser::replay(const Key& key, ChoiceKind kind, DType dtype, Number simplest) const {
  const auto recorded = std::ranges::find_if(
      *replayed_, [&](const Choice& other) { return other.key == key && other.kind == kind; });
  return nearest_value(dtype, recorded == replayed_->end() ? simplest : recorded->value);
}

int64_t Chooser::choose_integer(const Key& key, ChoiceKind kind, int64_t low, int64_t high,
                                int64_t sampled) {
  const auto within = [&](int64_t x) { return x < low ? low : std::min(x, high); };
  const int64_t simplest = within(kind == ChoiceKind::extent ? 1 : 0);
  if (replaying()) {
    sampled = static_cast<int64_t>(replay(key, kind, DType::int64, simplest));
  } else if (kind == ChoiceKind::integer || kind == ChoiceKind::axis) {
    if (const Condition* condition = where(key.name))
      sampled = narrow(*condition, sampled, low, high);
  }
  sampled = within(sampled);
  if (records_)
    record_.push_back({key, kind, {Number(low), Number(high)}, Number(simplest), Number(sampled)});
  return sampled;
}

Number Chooser::choose_value(const Key& key, DType dtype, Number simplest, Number sampled) {
  if (replaying()) {
    sampled = replay(key, ChoiceKind::value, dtype, simplest);
  } else if (const Condition* condition = where(key.name)) {
    sampled = narrow(*condition, {}, dtype, sampled);
  }
  if (records_) record_.push_back({key, ChoiceKind::value, {}, simplest, sampled});
  return sampled;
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
    // Each one that is admitted takes the place of those before it with its fair chance.
    size_t picked = preferred;
    int64_t admitted = 0;
    for (size_t i = 0; i < names.size(); ++i) {
      if (condition->admits_text(names[i]) && random_.between(0, admitted++) == 0) picked = i;
    }
    return picked;
  };
  return static_cast<size_t>(integer(key, 0, std::ssize(names) - 1, sample, ChoiceKind::option));
}

}  // namespace opconform::generators
