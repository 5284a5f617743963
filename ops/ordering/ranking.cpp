#include "ops/ordering/ranking.hpp"

namespace opconform::ops {
namespace {

constexpr uint64_t top_bit = uint64_t{1} << 63;

/// Ascends with the value, -0 before 0; every NaN is the same, and last.
uint64_t exact_key(const Tensor& tensor, int64_t index) {
  if (is_integral(tensor.dtype())) {
    const auto bits = static_cast<uint64_t>(tensor.integer(index));
    return tensor.dtype() == DType::uint64 ? bits : bits ^ top_bit;
  }
  const double value = tensor.real(index);
  if (std::isnan(value)) return ~uint64_t{0};
  const auto bits = std::bit_cast<uint64_t>(value);
  return std::signbit(value) ? ~bits : bits | top_bit;
}

std::vector<std::pair<uint64_t, int64_t>> sorted_exactly(const Tensor& tensor, const Row& row) {
  std::vector<std::pair<uint64_t, int64_t>> entries;
  entries.reserve(static_cast<size_t>(row.length));
  for (int64_t place = 0; place < row.length; ++place)
    entries.emplace_back(exact_key(tensor, row[place]), place);
  std::ranges::sort(entries);
  return entries;
}

bool any_in_row(const Row& row, auto holds) {
  for (int64_t place = 0; place < row.length; ++place) {
    if (holds(row[place])) return true;
  }
  return false;
}

}  // namespace

Ranking::Ranking(const Call& call, Order order)
    : data_(call.input(0)), order_(order), flushes_(call.allowances().flush_subnormals) {}

uint64_t Ranking::key_of(int64_t index) const {
  uint64_t key = exact_key(data_, index);
  if (!is_integral(data_.dtype()) && key == ~top_bit) key = top_bit;
  return order_.descending ? ~key : key;
}

Ranking::Entry Ranking::entry_at(int64_t place) const {
  return {key_of(row_[place]), order_.last_first ? -place : place};
}

void Ranking::rank(const Row& row, int64_t count) {
  row_ = row;
  entries_.clear();
  for (int64_t place = 0; place < row.length; ++place) entries_.push_back(entry_at(place));
  const auto end = entries_.begin() + count;
  if (count == 1) {
    std::iter_swap(entries_.begin(), std::ranges::min_element(entries_));
  } else {
    std::ranges::nth_element(entries_, end);
    std::sort(entries_.begin(), end);
  }
  places_.clear();
  for (auto entry = entries_.begin(); entry != end; ++entry)
    places_.push_back(std::abs(entry->second));
}

bool Ranking::are_distinct_places(const std::vector<int64_t>& places) const {
  std::vector<bool> taken(static_cast<size_t>(row_.length));
  for (const int64_t place : places) {
    if (place < 0 || place >= row_.length || taken[static_cast<size_t>(place)]) return false;
    taken[static_cast<size_t>(place)] = true;
  }
  return true;
}

void Ranking::adopt(const std::vector<int64_t>& places) {
  if (places == places_ || !are_distinct_places(places)) return;
  if (any_in_row(row_, [&](int64_t i) { return std::isnan(data_.real(i)); })) {
    places_ = places;
    return;
  }
  const FloatFormat& format = info(data_.dtype()).format;
  const auto is_like_zero = [&](int64_t i) {
    return data_.real(i) == 0 || (flushes_ && format.is_subnormal(data_.real(i)));
  };
  const bool zeros_differ =
      any_in_row(row_, [&](int64_t i) { return is_like_zero(i) && data_.real(i) != 0; }) ||
      (any_in_row(row_,
                  [&](int64_t i) { return data_.real(i) == 0 && std::signbit(data_.real(i)); }) &&
       any_in_row(row_,
                  [&](int64_t i) { return data_.real(i) == 0 && !std::signbit(data_.real(i)); }));
  std::vector<int64_t> ordered = places;
  if (!order_.sorted)
    std::ranges::sort(ordered, {}, [&](int64_t place) { return entry_at(place); });
  const auto interchangeable = [&](int64_t got, int64_t ideal) {
    return got == ideal || (!order_.stable && key_of(row_[got]) == key_of(row_[ideal])) ||
           (zeros_differ && is_like_zero(row_[got]) && is_like_zero(row_[ideal]));
  };
  if (std::ranges::equal(ordered, places_, interchangeable)) places_ = places;
}

void Ranking::adopt_values(const Tensor& values) {
  int64_t rank = 0;
  const auto differs = [&](int64_t i) {
    return exact_key(values, i) != exact_key(data_, row_[(*this)[rank++]]);
  };
  if (!any_in_row(row_, differs)) return;
  const auto given = sorted_exactly(data_, row_);
  const auto returned = sorted_exactly(values, row_);
  std::vector<int64_t> places(given.size());
  for (size_t i = 0; i < given.size(); ++i) {
    if (given[i].first != returned[i].first) return;
    places[static_cast<size_t>(returned[i].second)] = given[i].second;
  }
  adopt(places);
}

spec::DerivedFeature ties_feature() {
  return {"ties", "1 if some row holds a value twice", [](const Call& call) {
            const Rows rows = rows_of(call);
            for (int64_t number = 0; number < rows.count(); ++number) {
              const auto entries = sorted_exactly(call.input(0), rows[number]);
              const auto same = [](const auto& a, const auto& b) { return a.first == b.first; };
              if (std::ranges::adjacent_find(entries, same) != entries.end()) return 1;
            }
            return 0;
          }};
}

}  // namespace opconform::ops
