#include "generators/shrink/shrinker.hpp"

#include <unordered_map>

#include "generators/shrink/passes.hpp"
#include "generators/shrink/simplicity.hpp"
#include "generators/shrink/simplify_values.hpp"
#include "generators/shrink/transplant.hpp"

namespace opconform::generators {
namespace {

/// Up to this many elements a run is nearly free, so the shrinker can afford to guess.
constexpr int64_t few_elements = 256;

class Shrinker {
 public:
  Shrinker(Drawn failing, const ShrinkProblem& problem, ShrinkBudget budget)
      : problem_(problem),
        budget_(budget),
        best_(std::move(failing)),
        size_(size_of(best_, problem.admit(best_.call).value_or(std::vector<TensorType>()))) {
    outcomes_[fingerprint(best_.call)] = true;
  }

  Shrunk run() {
    while (!spent()) {
      if (!plain_) try_plain_data();
      if (apply(quick_passes())) continue;
      if (!plain_ && simplify_data()) continue;
      if (!apply(thorough_passes()) && !guess_data()) break;
    }
    // Long plain data stays as it is, since a case file holds it in one line.
    if (plain_ && size_.elements <= few_elements) simplify_data();
    return {std::move(best_), evaluations_, !plain_};
  }

 private:
  bool spent() const {
    return evaluations_ >= budget_.evaluations || budget_.elements <= 0 || budget_.failures <= 0;
  }

  bool fails(const Case& call, const Size& size) {
    const uint64_t key = fingerprint(call);
    if (const auto known = outcomes_.find(key); known != outcomes_.end()) return known->second;
    if (spent()) return false;
    ++evaluations_;
    budget_.elements -= size.elements + size.output_elements;
    const bool failed = outcomes_[key] = problem_.fails(call);
    if (failed) --budget_.failures;
    return failed;
  }

  bool fails_with_other_data(const Case& call) {
    return !spent() && problem_.admit(call) && fails(call, size_);
  }

  void try_plain_data() {
    Case call = best_.call;
    transplant(call, best_.call, Transplant::plain);
    problem_.repair(call);
    plain_ = call == best_.call || fails_with_other_data(call);
    if (plain_) best_.call = std::move(call);
  }

  bool simplify_data() {
    return simplify_values(best_.call,
                           [&](const Case& call) { return fails_with_other_data(call); });
  }

  std::optional<Drawn> redraw(const Choices& choices, std::optional<uint64_t> data_seed) const {
    return problem_.draw({.seed = data_seed.value_or(0),
                          .replayed = &choices,
                          .fills_data = data_seed.has_value(),
                          .most_elements = size_.elements});
  }

  enum class Outcome : uint8_t { adopted, declined, no_smaller };

  Outcome consider(Drawn& candidate) {
    const auto outputs = problem_.admit(candidate.call);
    if (!outputs) return Outcome::declined;
    const Size size = size_of(candidate, *outputs);
    if (!(size < size_)) return Outcome::no_smaller;
    if (!fails(candidate.call, size)) return Outcome::declined;
    best_ = std::move(candidate);
    size_ = size;
    return Outcome::adopted;
  }

  bool try_choices(const Choices& choices) {
    std::optional<Drawn> candidate = redraw(choices, std::nullopt);
    if (!candidate) return false;
    using enum Transplant;
    for (const Transplant way : {plain, crop_start, crop_end, repeat, pack_start, pack_end}) {
      if ((way == plain) != plain_ || !transplant(candidate->call, best_.call, way)) continue;
      problem_.repair(candidate->call);
      const Outcome outcome = consider(*candidate);
      if (outcome != Outcome::declined) return outcome == Outcome::adopted;
    }
    return false;
  }

  /// After a success a pass resumes where it was, since what it tried before is likely to pass
  /// again.
  bool apply(std::span<const Pass> passes) {
    const Size before = size_;
    for (const Pass pass : passes) {
      std::vector<Choices> candidates = pass(best_.choices);
      for (size_t next = 0; next < candidates.size() && !spent();) {
        if (try_choices(candidates[next])) {
          candidates = pass(best_.choices);
          next = next > 2 ? next - 2 : 0;
        } else {
          ++next;
        }
      }
    }
    return size_ < before;
  }

  /// A smaller shape may fail only on values that this case does not hold.
  bool guess_data() {
    constexpr uint64_t guesses = 12;
    if (size_.elements > 16 * few_elements || best_.call.data_inputs().empty()) return false;
    for (const Pass pass : quick_passes()) {
      for (const Choices& choices : pass(best_.choices)) {
        for (uint64_t guess = 0; guess < guesses && !spent(); ++guess) {
          std::optional<Drawn> candidate = redraw(choices, ++data_seed_);
          if (!candidate) break;
          const Size inputs = size_of(*candidate, {});
          if (std::tie(inputs.elements, inputs.rank) >= std::tie(size_.elements, size_.rank)) break;
          if (consider(*candidate) != Outcome::adopted) continue;
          plain_ = false;
          return true;
        }
      }
    }
    return false;
  }

  const ShrinkProblem& problem_;
  ShrinkBudget budget_;
  Drawn best_;
  Size size_;
  bool plain_ = false;
  int64_t evaluations_ = 0;
  uint64_t data_seed_ = 0;
  std::unordered_map<uint64_t, bool> outcomes_;
};

}  // namespace

Shrunk shrink(Drawn failing, const ShrinkProblem& problem, ShrinkBudget budget) {
  return Shrinker(std::move(failing), problem, budget).run();
}

}  // namespace opconform::generators
