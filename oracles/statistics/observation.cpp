#include "oracles/statistics/observation.hpp"

#include <numeric>
#include <utility>

#include "framework/core/vectorised.hpp"

namespace opconform::oracles::statistics {
namespace {

template <class T>
std::vector<uint64_t> pack(const std::vector<T>& items, auto bit_of) {
  std::vector<uint64_t> words(items.size() / 64 + 2);
  vectorised([&] {
    for (size_t start = 0; start < items.size(); start += 32) {
      const auto count = static_cast<uint32_t>(std::min<size_t>(items.size() - start, 32));
      uint32_t half = 0;
      for (uint32_t i = 0; i < count; ++i)
        half |= static_cast<uint32_t>(bit_of((items.data() + start)[i])) << i;
      words[start / 64] |= uint64_t{half} << start % 64;
    }
  });
  return words;
}

}  // namespace

Observation::Observation(const Law& law, const Tensor& output, Random& jitter)
    : law_(law), shape_(output.shape()) {
  draws_.places.resize(static_cast<size_t>(output.size()));
  draws_.values.resize(draws_.places.size());
  law.read(output, jitter, draws_);
}

int64_t Observation::bins() const {
  return static_cast<int64_t>(std::clamp<size_t>(std::bit_floor(draws_.places.size() / 8), 2, 256));
}

std::span<const int64_t> Observation::below_edges() {
  if (!below_edges_.empty()) return below_edges_;
  const auto count = static_cast<uint64_t>(bins());
  below_edges_.resize(count + 1);
  for (const Place place : draws_.places) ++below_edges_[(place * count >> 32) + 1];
  std::partial_sum(below_edges_.begin(), below_edges_.end(), below_edges_.begin());
  return below_edges_;
}

std::span<const Chance> Observation::edge_chances() {
  if (!edge_chances_.empty()) return edge_chances_;
  const auto count = static_cast<size_t>(bins());
  edge_chances_.resize(count + 1, {0, 0});
  for (size_t edge = 1; edge < count; ++edge) {
    edge_chances_[edge] = law_.below(static_cast<double>(edge) / static_cast<double>(count));
  }
  edge_chances_.back() = {1, 1};
  return edge_chances_;
}

int64_t Observation::in_tail(bool upper, int depth) {
  if (!tails_) {
    auto& tails = tails_.emplace();
    // The bins have counted all but the deepest tails already.
    const auto below = below_edges();
    const int binned = std::countr_zero(below.size() - 1);
    for (const Place place : draws_.places) {
      const Place side = place >> 31;
      const Place inward = place ^ (0 - side);
      if (inward >> (31 - binned) == 0)
        ++tails[side][static_cast<size_t>(std::countl_zero(inward))];
    }
    for (auto& tail : tails) std::partial_sum(tail.rbegin(), tail.rend(), tail.rbegin());
    for (size_t shallow = 0; std::cmp_less_equal(shallow, binned); ++shallow) {
      const size_t bins_in_tail = (below.size() - 1) >> shallow;
      tails[0][shallow] = below[bins_in_tail];
      tails[1][shallow] = size() - below[below.size() - 1 - bins_in_tail];
    }
  }
  return (*tails_)[upper ? 1 : 0][static_cast<size_t>(depth)];
}

std::span<const uint64_t> Observation::bits(Trait trait) {
  std::vector<uint64_t>& words = bits_[static_cast<size_t>(trait)];
  if (!words.empty()) return words;
  if (trait == Trait::upper) {
    words = pack(draws_.places, [](Place place) { return place >> 31; });
  } else if (trait == Trait::inner) {
    words = pack(draws_.places, [](Place place) { return (place ^ place << 1) >> 31; });
  } else {
    words = pack(draws_.values, [](uint64_t value) { return value & 1; });
  }
  return words;
}

Chance Observation::agreement(Trait trait) {
  std::optional<Chance>& known = agreements_[static_cast<size_t>(trait)];
  if (known) return *known;
  const Chance chance = trait == Trait::upper   ? law_.below(0.5)
                        : trait == Trait::inner ? law_.below(0.75).without(law_.below(0.25))
                                                : law_.odd().value_or(Chance());
  const double least = std::min(chance.least, 1 - chance.most);
  return *(known = Chance{least, 1 - least});
}

}  // namespace opconform::oracles::statistics
