#include "framework/engine/history.hpp"

#include <ranges>

#include "framework/engine/case_size.hpp"
#include "framework/engine/search.hpp"
#include "framework/engine/sequence.hpp"
#include "generators/shrink/transplant.hpp"

namespace opconform::engine {
namespace {

constexpr int64_t most_drawn_again = 8192;
constexpr int64_t most_repeats = 65536;
/// Of one sequence. It keeps a history that cannot be shortened within the size of a file, and
/// quick to run.
constexpr int64_t most_elements = int64_t{1} << 23;
/// A run also repeats some calls, which a trail leaves out.
constexpr int64_t spare_calls = 64;

/// Empty inputs can have a large output, which takes as long as any other.
int64_t size_of(const Case& call, const spec::Assessment& assessment) {
  const int64_t elements = case_elements(call, assessment);
  return std::max({elements, case_work(call, assessment) - elements, int64_t{1}});
}
int64_t size_of(const ReadyCall& ready) { return size_of(ready.call, ready.assessment); }

/// `last` has been seen to fail after `earlier`.
struct Reproduction {
  Sequence earlier;
  const ReadyCall* last;
  Verdict verdict;
};

class HistorySearch {
 public:
  HistorySearch(const Finding& finding, const Cell& cell, const Plan& plan, uint64_t seed)
      : cell_(cell),
        plan_(plan),
        seed_(seed),
        kind_(finding.failure.kind),
        shrunk_(keep(cell, finding.smallest, true)),
        trials_left_(cell.backend.starts_quickly() ? 100 : 24) {}

  /// Counters, leaks and buffers that are not cleared need no more than the case itself, again.
  std::optional<Reproduction> by_repeating(int64_t calls_made) {
    const int64_t times =
        std::min({2 * calls_made + spare_calls, most_repeats, most_elements / size_of(*shrunk_)});
    return reproduce(Sequence(static_cast<size_t>(times), shrunk_), shrunk_);
  }

  std::optional<Reproduction> by_retracing(const Trail& trail, bool within_block) {
    Sequence calls = draw_again(trail, within_block);
    if (calls.empty()) return std::nullopt;
    const ReadyCall* culprit = calls.back();
    if (&culprit->cell != &cell_ || !examine_after({}, *culprit).passed()) return std::nullopt;
    const int64_t spare =
        std::min(std::ssize(calls) / 8 + spare_calls, most_elements / size_of(*culprit));
    calls.insert(calls.end(), static_cast<size_t>(spare), culprit);
    return reproduce(calls, culprit);
  }

  void simplify(Reproduction& found) {
    attempt(found, found.earlier, shrunk_);
    for (const int64_t most : {16, 256, 4096}) {
      Sequence small = found.earlier;
      const size_t large = std::erase_if(small, [&](auto* each) { return size_of(*each) > most; });
      if (large == 0 || (!small.empty() && attempt(found, std::move(small), found.last))) break;
    }
    for (size_t chunk = std::bit_floor(found.earlier.size()); chunk > 0; chunk /= 2) {
      for (size_t start = 0; start < found.earlier.size() && trials_left_ > 0;) {
        Sequence fewer = found.earlier;
        const auto first = fewer.begin() + static_cast<ptrdiff_t>(start);
        fewer.erase(first, first + static_cast<ptrdiff_t>(std::min(chunk, fewer.size() - start)));
        if (fewer.empty() || !attempt(found, std::move(fewer), found.last)) start += chunk;
      }
    }
    attempt(found, with_plain_data(found.earlier), found.last);
  }

  /// Whether `replay` can be counted on to fail. A death that hangs on timing, as at a memory
  /// limit, gets more calls to happen in.
  bool settle(Reproduction& found) {
    if (is_dependable(found)) return true;
    if (!found.verdict.ended_worker) return false;
    // The call that was running at the death need not be one of those that brought it about.
    const Sequence once = found.earlier;
    for (int again = 0; again < 2; ++again)
      found.earlier.insert(found.earlier.end(), once.begin(), once.end());
    found.earlier.insert(found.earlier.end(), 4 * spare_calls, found.last);
    return is_dependable(found);
  }

 private:
  const ReadyCall* keep(const Cell& cell, Case call, bool should_pass) {
    ReadyCall& ready = calls_.emplace_back(cell, std::move(call));
    // Statistics make calls of their own, which a history would lack.
    ready.watched = should_pass && &cell == &cell_ && !cell.spec.statistics;
    return &ready;
  }

  /// The end of the trail, less the calls that are too large to keep.
  Sequence draw_again(const Trail& trail, bool within_block) {
    Sequence calls;
    int64_t room = most_elements;
    for (const Trail::Stretch& stretch : std::views::reverse(trail.stretches)) {
      if (within_block && stretch.block != trail.stretches.back().block) break;
      const Cell& cell = plan_.cells[stretch.block->cell];
      for (int64_t number = stretch.first + stretch.count;
           number-- > stretch.first && std::ssize(calls) < most_drawn_again;) {
        auto drawn = draw_case(cell, *stretch.block, seed_, number);
        const int64_t size = drawn ? size_of(drawn->drawn.call, drawn->assessment) : INT64_MAX;
        if (size > room && calls.empty()) return {};
        if (size > room / (calls.empty() ? 1 : 2)) continue;
        room -= size;
        calls.push_back(keep(cell, std::move(drawn->drawn.call), stretch.passed || calls.empty()));
      }
    }
    std::ranges::reverse(calls);
    return calls;
  }

  std::optional<Reproduction> reproduce(Sequence calls, const ReadyCall* culprit) {
    if (calls.empty()) return std::nullopt;
    auto failure = first_failure(calls);
    if (!failure) {
      Verdict verdict = examine_after(calls, *culprit);
      if (!verdict.failed_as(kind_)) return std::nullopt;
      return Reproduction{std::move(calls), culprit, std::move(verdict)};
    }
    const ReadyCall* failed = calls[failure->place];
    if (failure->place == 0 || (failed != culprit && !failure->verdict.failed_as(kind_)))
      return std::nullopt;
    const bool is_own = &failed->cell == &cell_;
    calls.resize(failure->place + (is_own ? 0 : 1));
    return Reproduction{std::move(calls), is_own ? failed : culprit, std::move(failure->verdict)};
  }

  bool attempt(Reproduction& found, Sequence earlier, const ReadyCall* last) {
    --trials_left_;
    Verdict verdict = examine_after(earlier, *last, true);
    if (!verdict.failed_as(found.verdict.failure->kind)) return false;
    found = {std::move(earlier), last, std::move(verdict)};
    return true;
  }

  bool is_dependable(Reproduction& found) const {
    for (int trial = 0; trial < 3; ++trial) {
      Verdict verdict = examine_after(found.earlier, *found.last, trial > 0);
      if (!verdict.failure) return false;
      if (trial == 0) found.verdict = std::move(verdict);
    }
    return true;
  }

  Sequence with_plain_data(Sequence calls) {
    std::map<const ReadyCall*, const ReadyCall*> plain_of;
    for (const ReadyCall*& each : calls) {
      const auto [entry, is_new] = plain_of.try_emplace(each, each);
      if (is_new && !each->assessment.needs_validation()) {
        Case plain = each->call;
        generators::transplant(plain, each->call, generators::Transplant::plain);
        if (each->cell.spec.repair) each->cell.spec.repair(plain);
        const ReadyCall* made = keep(each->cell, std::move(plain), false);
        if (!made->assessment.needs_validation()) entry->second = made;
      }
      each = entry->second;
    }
    return calls;
  }

  const Cell& cell_;
  const Plan& plan_;
  uint64_t seed_;
  Kind kind_;
  std::deque<ReadyCall> calls_;
  const ReadyCall* shrunk_;
  int trials_left_;
};

int64_t length_of(const Trail& trail) {
  int64_t calls = 0;
  for (const Trail::Stretch& stretch : trail.stretches) calls += stretch.count;
  return calls;
}

void adopt(Finding& finding, const Reproduction& found) {
  const Kind drawn_kind = finding.failure.kind;
  finding.failure = *found.verdict.failure;
  std::erase(finding.other_kinds, finding.failure.kind);
  if (drawn_kind != finding.failure.kind) finding.other_kinds.push_back(drawn_kind);
  finding.smallest = found.last->call;
  finding.call = describe_call(found.last->cell.spec, finding.smallest);
  for (const ReadyCall* previous = nullptr; const ReadyCall* each : found.earlier) {
    if (std::exchange(previous, each) == each) {
      ++finding.history.back().times;
    } else {
      finding.history.push_back({each->call});
    }
  }
}

}  // namespace

void find_history(Finding& finding, const Cell& cell, std::span<const Lead> leads, const Plan& plan,
                  uint64_t seed) {
  HistorySearch search(finding, cell, plan, seed);
  std::vector<const Trail*> trails;
  for (const Lead& lead : leads) {
    if (lead.kind == finding.failure.kind) trails.push_back(&lead.trail);
  }
  std::optional<Reproduction> found =
      search.by_repeating(trails.empty() ? 0 : length_of(*trails[0]));
  const bool repeats = found.has_value();
  // What came before the block depends on the number of jobs, so it is the last resort.
  for (const bool within_block : {true, false}) {
    for (const Trail* trail : trails) {
      const bool reaches_further = trail->stretches.front().block != trail->stretches.back().block;
      if (!found && (within_block || reaches_further))
        found = search.by_retracing(*trail, within_block);
    }
  }
  if (!found) return;
  if (!repeats) search.simplify(*found);
  finding.shrink.confirmed = search.settle(*found);
  adopt(finding, *found);
}

}  // namespace opconform::engine
