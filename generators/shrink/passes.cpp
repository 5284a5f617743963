#include "generators/shrink/passes.hpp"

#include <array>

#include "generators/shrink/simplicity.hpp"

namespace opconform::generators {
namespace {

using Candidates = std::vector<Choices>;

std::vector<size_t> places_of(const Choices& choices, ChoiceKind kind) {
  std::vector<size_t> places;
  for (size_t i = 0; i < choices.size(); ++i) {
    if (choices[i].kind == kind) places.push_back(i);
  }
  return places;
}

int rank_of(const Choices& choices) {
  const auto found = std::ranges::find(choices, ChoiceKind::rank, &Choice::kind);
  return found == choices.end() ? 0 : static_cast<int>(found->value);
}

/// Whatever belongs to or names a later axis follows it.
Choices without_axis(Choices choices, int axis) {
  const int rank = rank_of(choices);
  std::erase_if(choices, [&](const Choice& choice) { return choice.key.axis == axis; });
  for (Choice& choice : choices) {
    if (choice.key.axis > axis) --choice.key.axis;
    if (choice.kind == ChoiceKind::rank) --choice.value;
    if (choice.kind != ChoiceKind::axis) continue;
    if (choice.value > axis) --choice.value;
    if (choice.value < 0 && choice.value + rank < axis) ++choice.value;
  }
  return choices;
}

Candidates flatten_all_extents(const Choices& choices) {
  Choices flat = choices;
  for (const size_t place : places_of(choices, ChoiceKind::extent)) flat[place].value = 1;
  Candidates candidates{flat};
  for (const size_t place : places_of(choices, ChoiceKind::extent)) {
    candidates.push_back(with_choice(flat, place, choices[place].value));
  }
  return candidates;
}

Candidates reset_parameters(const Choices& choices) {
  Candidates candidates;
  for (size_t place = 0; place < choices.size(); ++place) {
    const Choice& choice = choices[place];
    if (choice.kind != ChoiceKind::rank && choice.value != choice.simplest) {
      candidates.push_back(with_choice(choices, place, choice.simplest));
    }
  }
  return candidates;
}

/// Moves the elements of one axis onto another, for faults that only need enough of them.
Candidates merge_axes(const Choices& choices) {
  Candidates candidates;
  const auto extents = places_of(choices, ChoiceKind::extent);
  for (const size_t from : extents) {
    for (const size_t onto : extents) {
      if (from == onto || choices[from].value < 2) continue;
      Choices merged = with_choice(
          with_choice(choices, onto, choices[from].value * choices[onto].value), from, 1);
      if (choices[from].key.axis >= 0)
        candidates.push_back(without_axis(merged, choices[from].key.axis));
      candidates.push_back(std::move(merged));
    }
  }
  return candidates;
}

/// Tries the sizes of vectors and tiles, from below.
Candidates jump_to_edges(const Choices& choices) {
  Candidates candidates;
  for (const size_t place : places_of(choices, ChoiceKind::extent)) {
    candidates.push_back(with_choice(choices, place, 0));
    for (int64_t power = 2; power <= choices[place].value; power *= 2) {
      for (const int64_t extent : {power - 1, power, power + 1}) {
        if (extent < choices[place].value)
          candidates.push_back(with_choice(choices, place, extent));
      }
    }
  }
  return candidates;
}

/// A binary search that keeps an extent's remainder by any vector size for as long as it can.
Candidates subtract_powers_of_two(const Choices& choices) {
  Candidates candidates;
  for (const size_t place : places_of(choices, ChoiceKind::extent)) {
    const Number extent = choices[place].value;
    for (uint64_t power = std::bit_floor(static_cast<uint64_t>(extent)); power > 0; power /= 2) {
      candidates.push_back(with_choice(choices, place, extent - power));
    }
  }
  return candidates;
}

Candidates simplify_parameters(const Choices& choices) {
  Candidates candidates;
  for (size_t place = 0; place < choices.size(); ++place) {
    const Choice& choice = choices[place];
    if (choice.kind == ChoiceKind::extent || choice.kind == ChoiceKind::rank) continue;
    if (choice.bounds.high - choice.bounds.low <= 32) {
      // Every value, since a higher one can make a smaller case: a broadcast operand, say.
      for (int step = 0; step <= choice.bounds.high - choice.bounds.low; ++step) {
        const Number value = choice.bounds.low + step;
        if (value != choice.value) candidates.push_back(with_choice(choices, place, value));
      }
      continue;
    }
    for (const Number value : simpler_numbers(choice.value)) {
      if (choice.bounds.contains(value)) candidates.push_back(with_choice(choices, place, value));
    }
  }
  return candidates;
}

/// Failing extents need not be contiguous: tries each small one, and the few just below.
Candidates scan_extents(const Choices& choices) {
  constexpr int64_t small = 140;
  constexpr int64_t just_below = 16;
  Candidates candidates;
  for (const size_t place : places_of(choices, ChoiceKind::extent)) {
    const auto current = static_cast<int64_t>(choices[place].value);
    for (int64_t extent = 0; extent < current; ++extent) {
      if (extent == small) extent = std::max(extent, current - just_below);
      candidates.push_back(with_choice(choices, place, extent));
    }
  }
  return candidates;
}

/// For faults that hang on a difference or a sum: of two extents, or of an extent and its pad.
Candidates shift_pairs(const Choices& choices) {
  Candidates candidates;
  for (const size_t place : places_of(choices, ChoiceKind::extent)) {
    const Choice& extent = choices[place];
    for (size_t other = 0; other < choices.size(); ++other) {
      const Choice& partner = choices[other];
      const bool related =
          partner.kind == ChoiceKind::extent ||
          (partner.kind == ChoiceKind::integer && partner.key.axis == extent.key.axis);
      if (other == place || !related) continue;
      for (auto shift = static_cast<int64_t>(extent.value) - 1; shift > 0; shift /= 2) {
        for (const Number moved : {partner.value - shift, partner.value + shift}) {
          if (!partner.bounds.contains(moved)) continue;
          candidates.push_back(
              with_choice(with_choice(choices, place, extent.value - shift), other, moved));
        }
      }
    }
  }
  return candidates;
}

/// Keeps the product of two extents, or nearly, while changing how it is split.
Candidates rebalance_extents(const Choices& choices) {
  Candidates candidates;
  const auto extents = places_of(choices, ChoiceKind::extent);
  for (const size_t first : extents) {
    for (const size_t second : extents) {
      const Number product = choices[first].value * choices[second].value;
      if (first == second || product < 4) continue;
      for (const Number part : {Number{2}, Number{3}, Number{4}, std::floor(std::sqrt(product))}) {
        candidates.push_back(
            with_choice(with_choice(choices, first, part), second, std::floor(product / part)));
        candidates.push_back(
            with_choice(with_choice(choices, first, part), second, std::ceil(product / part)));
      }
    }
  }
  return candidates;
}

/// No elements at all is smaller than one, even at a higher rank.
Candidates add_empty_axis(const Choices& choices) {
  const auto ranks = places_of(choices, ChoiceKind::rank);
  if (ranks.empty()) return {};
  const int rank = rank_of(choices);
  Choices longer = with_choice(choices, ranks[0], rank + 1);
  longer.push_back({{"extent", rank}, ChoiceKind::extent, {}, 1, 0});
  return {longer};
}

/// A smaller shape may fail only under another setting: another axis, layout or operand order.
Candidates shrink_and_switch(const Choices& choices) {
  Candidates shapes = delete_axes(choices);
  for (const size_t place : places_of(choices, ChoiceKind::extent)) {
    const Number extent = choices[place].value;
    for (const Number smaller : {Number{1}, Number{2}, extent - 1}) {
      if (smaller < extent) shapes.push_back(with_choice(choices, place, smaller));
    }
  }
  Candidates candidates;
  for (const Choices& shape : shapes) {
    for (size_t place = 0; place < shape.size(); ++place) {
      const Choice& choice = shape[place];
      if (choice.kind == ChoiceKind::extent || choice.kind == ChoiceKind::rank) continue;
      for (const Number value : {0, 1, 2, 3, -1}) {
        if (value != choice.value && choice.bounds.contains(value)) {
          candidates.push_back(with_choice(shape, place, value));
        }
      }
    }
  }
  return candidates;
}

}  // namespace

Choices with_choice(Choices choices, size_t place, Number value) {
  choices[place].value = value;
  return choices;
}

std::vector<Choices> delete_axes(const Choices& choices) {
  Candidates candidates;
  for (int axis = 0; axis < rank_of(choices); ++axis)
    candidates.push_back(without_axis(choices, axis));
  return candidates;
}

std::span<const Pass> quick_passes() {
  static constexpr std::array<Pass, 7> passes{
      flatten_all_extents,    delete_axes,        reset_parameters, merge_axes, jump_to_edges,
      subtract_powers_of_two, simplify_parameters};
  return passes;
}

std::span<const Pass> thorough_passes() {
  static constexpr std::array<Pass, 5> passes{add_empty_axis, scan_extents, shift_pairs,
                                              rebalance_extents, shrink_and_switch};
  return passes;
}

}  // namespace opconform::generators
