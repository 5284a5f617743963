#include "framework/engine/doomed_op.hpp"

#include "framework/engine/case_size.hpp"

namespace opconform::engine {
namespace {

/// Under a short time limit, a larger call may only be slow.
constexpr int64_t most_elements = 4096;

std::optional<Case> simplest_case(const Cell& cell) {
  const generators::Choices none;
  auto drawn = cell.source->shrink_problem(nullptr).draw({.replayed = &none, .fills_data = false});
  if (!drawn) return std::nullopt;
  if (cell.spec.repair) cell.spec.repair(drawn->call);
  if (!cell.source->shrink_problem(nullptr).admit(drawn->call)) return std::nullopt;
  return std::move(drawn->call);
}

/// How the simplest call and many others, over all the op's dtypes, end the worker; nothing if any
/// does not, or does so in another way or under a known rule.
std::optional<Kind> common_death(const std::vector<const Cell*>& cells, Examiner& examiner) {
  const int wanted = cells[0]->backend.restarts_cheaply() ? 24 : 12;
  std::optional<Kind> kind;
  int deaths = 0;
  for (int turn = 0; turn < 8 * wanted && deaths < wanted; ++turn) {
    const Cell& cell = *cells[static_cast<size_t>(turn) % cells.size()];
    std::optional<Case> call;
    if (turn == 0) {
      call = simplest_case(cell);
      if (!call) return std::nullopt;
    } else if (auto candidate = cell.source->numbered(0, turn)) {
      call = std::move(candidate->drawn.call);
    }
    if (!call) continue;
    const spec::Assessment assessment = assess(cell.spec, *call);
    if (case_elements(*call, assessment) > most_elements) continue;
    const Verdict verdict = examiner.examine(*call, assessment, false);
    if (verdict.unsupported && turn > 0) continue;
    if (!verdict.ended_worker || !verdict.failed_as(kind.value_or(verdict.failure->kind)) ||
        cover(cell.known, spec::Call(cell.spec, *call), assessment, verdict))
      return std::nullopt;
    kind = verdict.failure->kind;
    ++deaths;
  }
  return deaths == wanted ? kind : std::nullopt;
}

}  // namespace

std::optional<Finding> finding_if_doomed(const Cell& cell, Examiner& examiner,
                                         const Witness& witness) {
  const Failure& failure = *witness.verdict.failure;
  if (cell.deaths->common_death_or([&] { return common_death(*cell.kin, examiner); }) !=
      failure.kind)
    return std::nullopt;
  Finding finding =
      make_finding(cell, simplest_case(cell).value_or(witness.candidate.drawn.call), failure);
  // Nothing is claimed of dtypes that the run leaves out.
  if (!cell.has_all_its_kin()) finding.region = {Condition::parse("dtype", name(cell.dtype))};
  finding.indifferent = {"values"};
  finding.sharp = true;
  return finding;
}

}  // namespace opconform::engine
