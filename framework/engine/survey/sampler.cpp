#include "framework/engine/survey/sampler.hpp"

#include "framework/engine/case_size.hpp"
#include "framework/engine/explain/variations.hpp"
#include "framework/engine/survey/edge_walk.hpp"
#include "generators/shrink/transplant.hpp"

namespace opconform::engine {
namespace {

constexpr int64_t most_unsupported = 100;

}  // namespace

std::optional<spec::Candidate> Sampler::draw(const std::vector<Brood>& broods, Sampling sampling) {
  const auto [mixed_share, walked_share, most_elements] = sampling;
  const Cell* cell = &any_cell();
  std::optional<generators::Drawn> drawn;
  if (broods.empty() || random_.chance(1 - mixed_share - walked_share)) {
    drawn = fresh(*cell, most_elements, true);
  } else {
    const Brood& brood = broods[static_cast<size_t>(random_.between(0, std::ssize(broods) - 1))];
    const Witness& parent = *random_.among(brood.members);
    const Cell& own = cell_.kin_of(parent.candidate);
    if (walked_share > 0 && random_.chance(walked_share / (mixed_share + walked_share))) {
      cell = &own;
      drawn = walk_to_an_edge(*own.source, brood.region, parent.candidate.drawn.choices,
                              most_elements, random_);
    } else {
      if (random_.chance(0.6)) cell = &own;
      drawn = relative(*cell, parent, brood.smallest, most_elements);
    }
  }
  if (!drawn || !cell->source->shrink_problem(nullptr).admit(drawn->call)) return std::nullopt;
  spec::Assessment assessment = assess(cell_.spec, drawn->call);
  if (case_work(drawn->call, assessment) > most_work_for(most_elements)) return std::nullopt;
  return spec::Candidate{std::move(*drawn), std::move(assessment)};
}

void Sampler::note(const Witness& witness) {
  int64_t& count = unsupported_in_a_row_[cell_.kin_of(witness.candidate).dtype];
  count = witness.verdict.unsupported ? count + 1 : 0;
}

std::vector<const Cell*> Sampler::cells_left() {
  std::vector<const Cell*> cells = *cell_.kin;
  std::erase_if(cells, [&](const Cell* each) {
    return unsupported_in_a_row_[each->dtype] >= most_unsupported;
  });
  return cells;
}

const Cell& Sampler::any_cell() {
  // The commonest faults then get their cases in the dtype that reads best.
  if (turn_ < opening_ && unsupported_in_a_row_[cell_.dtype] < most_unsupported) return cell_;
  const std::vector<const Cell*> cells = cells_left();
  return cells.empty() ? cell_ : *random_.among(cells);
}

std::optional<generators::Drawn> Sampler::fresh(const Cell& cell, int64_t most_elements,
                                                bool fills_data) {
  // A run has few invalid calls, and each rule needs its share.
  generators::Turn turn{generators::Scale::ordinary, turn_++};
  const bool breaks = fills_data && random_.chance(0.12);
  if (breaks) turn = spec::breaking_turn(turn.ordinal);
  const generators::ShrinkProblem problem = cell.source->shrink_problem(nullptr);
  std::optional<generators::Drawn> drawn;
  for (int tries = breaks ? spec::attempts_to_break_a_rule : 1; !drawn && tries > 0; --tries) {
    drawn = problem.draw({.seed = random_.bits(),
                          .turn = turn,
                          .fills_data = fills_data,
                          .most_elements = most_elements});
  }
  return drawn;
}

std::optional<generators::Drawn> Sampler::relative(const Cell& cell, const Witness& parent,
                                                   const Case& smallest, int64_t most_elements) {
  const std::optional<generators::Drawn> foreign = fresh(cell, most_elements, false);
  if (!foreign) return std::nullopt;
  const generators::Choices choices = crossed(parent.candidate.drawn.choices, foreign->choices,
                                              random_.among({0.5, 0.7, 0.9}), random_);
  std::optional<generators::Drawn> drawn = cell.source->shrink_problem(nullptr).draw(
      {.seed = random_.bits(), .replayed = &choices, .most_elements = most_elements});
  if (!drawn || smallest.op.empty() || random_.chance(0.5)) return drawn;
  using enum generators::Transplant;
  if (!transplant(drawn->call, smallest, random_.among({crop_start, repeat, pack_end})))
    return std::nullopt;
  if (cell.spec.repair) cell.spec.repair(drawn->call);
  return drawn;
}

}  // namespace opconform::engine
