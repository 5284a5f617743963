#include "framework/engine/explain/splits.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/engine/explain/edges.hpp"

namespace opconform::engine {
namespace {

template <class Row>
Rows rows_where(const std::vector<Row>& rows, auto meets) {
  Rows flags(rows.size());
  std::ranges::transform(rows, flags.begin(), meets);
  return flags;
}

Rows rows_with(const WordColumn& column, uint64_t words) {
  return rows_where(column.rows, [&](uint64_t row) { return (row & words) != 0; });
}

/// Versions that reach an end of their list are a bound: "..18".
std::string words_text(const WordColumn& column, uint64_t bits) {
  std::vector<std::string> words;
  for (size_t place = 0; place < column.words.size() && place < 64; ++place) {
    if ((bits >> place & 1) != 0) words.push_back(column.words[place]);
  }
  const bool unbroken = std::has_single_bit((bits >> std::countr_zero(bits)) + 1);
  if (column.sort != WordColumn::Sort::version || !unbroken || column.words.size() < 2)
    return fmt::to_string(fmt::join(words, ","));
  if ((bits & 1) != 0) return ".." + words.back();
  if (words.back() == column.words.back()) return words.front() + "..";
  return words.size() == 1 ? words[0] : words.front() + ".." + words.back();
}

Trials trials_with(const WordColumn& column, uint64_t words, uint64_t without,
                   const SplitRequest& request) {
  Trials trials;
  for (size_t row = 0; row < column.rows.size(); ++row) {
    if (!request.counts(row) || (column.rows[row] & words) == 0 ||
        (column.rows[row] & without) != 0)
      continue;
    ++trials.tried;
    trials.failed += request.observations[row].failed ? 1 : 0;
  }
  return trials;
}

void propose_words(std::vector<Split>& splits, const WordColumn& column,
                   const SplitRequest& request) {
  using enum WordColumn::Sort;
  constexpr uint64_t contiguous = 1;
  constexpr uint64_t misaligned = 2;
  uint64_t own = column.rows[0];
  if (own == 0) return;
  if (column.sort == layout && own != contiguous) own &= ~contiguous;
  const double tolerated =
      request.tolerant ? stray_failure_ratio * trials_with(column, own, 0, request).rate() : 0;
  uint64_t kept = own;
  for (size_t place = 0; column.sort != presence && place < column.words.size() && place < 64;
       ++place) {
    const uint64_t word = uint64_t{1} << place;
    Trials trials = trials_with(column, word, own, request);
    // A kernel seldom tells one strided layout from another, so it takes several calls to show it.
    if (column.sort == layout && word > misaligned && trials.tried < 4) {
      trials =
          trials_with(column, ~(contiguous | misaligned), own <= misaligned ? own : 0, request);
    }
    // One that could not be tried stays, unless it is a different matter from the case's own.
    const bool alien = column.sort == dtype ||
                       (column.sort == layout && (word <= misaligned || own <= misaligned));
    if (trials.tried == 0 ? !alien : trials.rate() > tolerated) kept |= word;
  }
  if (column.sort == layout && (own & contiguous) == 0) kept &= ~contiguous;
  Split& split =
      splits.emplace_back(column.feature, words_text(column, kept), rows_with(column, kept));
  if (column.sort == presence) split.plausibility = 0.98;
  if (column.sort == mode) split.narrowed = {words_text(column, own), rows_with(column, own)};
}

class NumberSplits {
 public:
  NumberSplits(std::vector<Split>& splits, const NumberColumn& column, const SplitRequest& request)
      : splits_(splits), column_(column), request_(request), own_(*column.rows[0]) {}

  /// `sign` is 1 for a lower bound and -1 for an upper one, which is a lower bound mirrored.
  void bounds(int sign) {
    const auto reach = [&](const Range& range) { return sign > 0 ? range.high : -range.low; };
    std::set<Number> failing;
    std::set<Number> passing;
    for (size_t row = 0; row < column_.rows.size(); ++row) {
      const auto& range = column_.rows[row];
      if (request_.counts(row) && range && reach(*range) <= reach(own_))
        (request_.observations[row].failed ? failing : passing).insert(reach(*range));
    }
    for (const Number least : failing) {
      const auto above = passing.lower_bound(least);
      if (above == passing.begin() || std::isinf(least)) continue;
      const Number edge = lower_edge(*std::prev(above), least, column_.whole);
      add_bound(sign > 0 ? Range{edge, infinity} : Range{-infinity, -edge},
                meeting([&](const Range& range) { return reach(range) >= edge; }));
    }
  }

  void exceptions() {
    for (const int value : {0, 1}) {
      const Range only{Number(value), Number(value)};
      if (!column_.whole || is_size() || own_ == only) continue;
      add(column_.feature, fmt::format("..{},{}..", value - 1, value + 1),
          meeting([&](const Range& range) { return range != only; }), 0.8);
    }
  }

  void remainders() {
    // Only the extremes of several values are at hand, and those of `extent` are too few.
    const bool counts = column_.sort != NumberColumn::Sort::parameter &&
                        column_.feature != "rank" && column_.feature != "extent";
    if (!column_.whole || !counts || own_.low != own_.high || !(own_.low > 0 && own_.low < 0x1p32))
      return;
    for (const int modulus : {2, 4, 8, 16, 32, 64}) {
      const auto remainder = [&](Number x) {
        return static_cast<int>(std::fmod(std::min(std::abs(x), 0x1p62L), modulus));
      };
      const std::string feature = fmt::format("{}%{}", column_.feature, modulus);
      const int own = remainder(own_.low);
      // An op's own feature is likelier than a product of extents, whose remainder merely follows.
      const double plausibility = is_size() ? 0.9 : 0.95;
      if (own != 0 && modulus > 2 && passing_multiples(modulus) >= 2) {
        add(feature, fmt::format("1..{}", modulus - 1), meeting([&](const Range& range) {
              return remainder(range.low) != 0 || remainder(range.high) != 0;
            }),
            plausibility);
      }
      if (recurs(modulus)) {
        add(feature, fmt::to_string(own), meeting([&](const Range& range) {
              return remainder(range.low) == own || remainder(range.high) == own;
            }),
            plausibility - 0.02);
      }
    }
  }

 private:
  bool is_size() const { return column_.sort == NumberColumn::Sort::size; }

  /// How many different ones there are, other than 0.
  size_t passing_multiples(int modulus) const {
    std::set<Number> multiples;
    for (size_t row = 0; row < column_.rows.size(); ++row) {
      const auto& range = column_.rows[row];
      if (range && request_.inside[row] && !request_.observations[row].failed && range->high != 0 &&
          std::fmod(range->high, modulus) == 0)
        multiples.insert(range->high);
    }
    return multiples.size();
  }

  /// Whether a kernel could well have such a limit. Others fit a few calls only by accident.
  bool is_believable(Range bound) const {
    const bool upper = std::isinf(bound.low);
    const Number edge = upper ? bound.high : bound.low;
    if (edge == 0) return true;
    if (is_size()) {
      return !upper || (!request_.depends_on_data && column_.feature != "extent" &&
                        (edge == 1 || (column_.single && column_.feature != "last_extent")));
    }
    const bool derived = column_.sort == NumberColumn::Sort::derived;
    const Number size = std::abs(edge);
    if (const bool away_from_zero = upper == (edge < 0); away_from_zero)
      return column_.whole || size >= (derived ? 256 : 16) || (size == 1 && !derived);
    if (!column_.whole) return size <= 0x1p-10L;
    return derived ? size == 1 || (size <= 0x1p16L && !request_.depends_on_data) : size < 256;
  }

  /// Whether a failing call has another value with the same remainder.
  bool recurs(int modulus) const {
    for (size_t row = 0; row < column_.rows.size(); ++row) {
      const auto& range = column_.rows[row];
      if (range && request_.observations[row].failed && range->high != own_.high &&
          std::fmod(range->high - own_.high, modulus) == 0)
        return true;
    }
    return false;
  }

  Rows meeting(auto test) const {
    return rows_where(column_.rows, [&](const auto& range) { return range && test(*range); });
  }

  Split& add(std::string feature, std::string text, Rows meets, double plausibility) {
    if (column_.sort == NumberColumn::Sort::parameter) plausibility *= 0.9;
    if (column_.reads_data && !request_.depends_on_data) plausibility *= 0.9;
    if (column_.feature == "last_extent") plausibility *= 0.95;
    return splits_.emplace_back(std::move(feature), std::move(text), std::move(meets), plausibility,
                                true);
  }

  void add_bound(Range bound, Rows meets) {
    const bool upper = std::isinf(bound.low);
    const bool is_zero = bound.high == 0 && column_.sort != NumberColumn::Sort::parameter &&
                         std::ranges::none_of(column_.rows, [](const auto& range) {
                           return range && range->low < 0;
                         });
    // An empty tensor is said one way.
    if (is_zero && column_.feature == "elements") return;
    if (!is_believable(bound)) return;
    if (is_zero) bound.low = 0;
    Split& split = add(column_.feature, range_text(bound, column_.whole), std::move(meets),
                       upper && !is_zero ? 0.85 : 1);
    split.needs_evidence = (upper && !is_zero) || !column_.whole;
    split.whole = column_.whole;
    if (column_.single) split.bound = bound;
  }

  std::vector<Split>& splits_;
  const NumberColumn& column_;
  const SplitRequest& request_;
  Range own_;
};

}  // namespace

std::vector<Split> propose_splits(const FeatureTable& table, const SplitRequest& request) {
  std::vector<Split> splits;
  for (const WordColumn& column : table.words) propose_words(splits, column, request);
  for (const NumberColumn& column : table.numbers) {
    if (!column.rows[0]) continue;
    NumberSplits numbers(splits, column, request);
    numbers.bounds(1);
    numbers.bounds(-1);
    numbers.exceptions();
    numbers.remainders();
  }
  return splits;
}

}  // namespace opconform::engine
