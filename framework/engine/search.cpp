#include "framework/engine/search.hpp"

#include <deque>
#include <map>

namespace opconform::engine {
namespace {

constexpr size_t most_in_batch = 64;
/// Keeps a batch, its copies and its results within the processor's cache.
constexpr int64_t batch_elements = 32768;
constexpr int most_shrinks = 8;
/// A region that keeps ending the worker is left alone after this many times; a hang costs more.
constexpr int crashes_before_steering = 6;
constexpr int cost_of_a_hang = 3;
/// Past this, in regions or out of them, the rest of the block is given up.
constexpr int most_deaths = 60;
/// Some libraries say that they lack a dtype only when called. After this many, they are believed.
constexpr int64_t most_unsupported = 160;

struct Pending {
  spec::Candidate candidate;
  int64_t elements;
  bool repeat;
};

struct Lucky {
  std::optional<Witness> first;
  int64_t count = 0;
};

class BlockSearch {
 public:
  BlockSearch(const Plan& plan, const Block& block, uint64_t seed, Executor& executor)
      : cell_(plan.cells[block.cell]),
        block_(block),
        seed_(seed),
        examiner_(executor, cell_.spec, cell_.allowances, true),
        patient_examiner_(executor, cell_.spec, cell_.allowances),
        result_{cell_.blank_coverage()},
        regions_(cell_.known),
        deaths_(regions_.size()),
        next_(block.first) {}

  BlockResult run() {
    for (refill(); !pending_.empty(); refill()) {
      std::vector<Exam> exams;
      exams.reserve(pending_.size());
      for (const Pending& each : pending_)
        exams.push_back({each.candidate.drawn.call, each.candidate.assessment, each.repeat});
      for (Verdict& verdict : examiner_.examine(exams)) {
        if (verdict.cut_short) settle_hang(pending_.front(), verdict);
        count_verdict(result_.coverage, verdict, pending_.front().elements);
        if (verdict.failure) {
          const Kind kind = verdict.failure->kind;
          record(kind, {std::move(pending_.front().candidate), std::move(verdict)});
        }
        pending_.pop_front();
      }
    }
    settle_lucky();
    return std::move(result_);
  }

 private:
  Counts& counts() { return result_.coverage.counts; }

  bool avoided(const spec::Candidate& candidate) const {
    const spec::Call call(cell_.spec, candidate.drawn.call);
    for (size_t i = 0; i < regions_.size(); ++i) {
      if (deaths_[i] >= crashes_before_steering &&
          contains(regions_[i], call, candidate.assessment))
        return true;
    }
    return all_deaths_ >= most_deaths;
  }

  /// A call that was cut short may only be slow, unless it is small and where hangs are known to
  /// be.
  void settle_hang(const Pending& pending, Verdict& verdict) {
    const auto& [drawn, assessment] = pending.candidate;
    if (pending.elements <= batch_elements &&
        cell_.hangs->explains(spec::Call(cell_.spec, drawn.call), assessment))
      return;
    verdict = patient_examiner_.examine(drawn.call, assessment, pending.repeat);
  }

  std::optional<spec::Candidate> draw(int64_t number) const {
    if (!block_.sweeps) return cell_.source->numbered(seed_, number);
    return cell_.source->fresh(static_cast<uint64_t>(number), {generators::Scale::sweep, number});
  }

  /// Steering skips cases and never redraws them, so it cannot change what a later one is.
  void refill() {
    counts().skipped += static_cast<int64_t>(
        std::erase_if(pending_, [&](const Pending& each) { return avoided(each.candidate); }));
    const int64_t end = block_.first + block_.count;
    const auto enough_tried = [&] {
      return counts().cases() == 0 &&
             counts().unsupported + std::ssize(pending_) >= most_unsupported;
    };
    if (next_ < end && pending_.empty() && enough_tried()) {
      result_.coverage.count_unsupported("not tried, since all earlier cases were unsupported",
                                         end - next_);
      next_ = end;
    }
    for (int64_t elements = 0; next_ < end && !enough_tried() && pending_.size() < most_in_batch &&
                               elements < batch_elements;
         ++next_) {
      std::optional<spec::Candidate> candidate = draw(next_);
      if (!candidate) {
        // Each of these took hundreds of tries: when they are all there is, stop trying.
        constexpr int64_t hopeless = 8;
        ++counts().undrawable;
        if (counts().undrawable < hopeless || counts().undrawable <= next_ - block_.first) continue;
        counts().undrawable = block_.count;
        next_ = end - 1;
      } else if (avoided(*candidate)) {
        ++counts().skipped;
      } else {
        const int64_t size = case_elements(candidate->drawn.call, candidate->assessment);
        // Races show mostly where there is enough work to share among threads.
        const bool repeat = next_ % 16 == 0 || (size > generators::sweep_length && !block_.sweeps);
        pending_.push_back({std::move(*candidate), size, repeat});
        elements += size;
      }
    }
  }

  void record(Kind kind, Witness witness) {
    const spec::Call call(cell_.spec, witness.candidate.drawn.call);
    const spec::Assessment& assessment = witness.candidate.assessment;
    const int deaths = !witness.verdict.ended_worker ? 0 : kind == Kind::hang ? cost_of_a_hang : 1;
    all_deaths_ += deaths;
    if (const auto known = cover(cell_.known, call, assessment, witness.verdict)) {
      ++counts().known;
      deaths_[*known] += deaths;
      if (kind == Kind::hang) cell_.hangs->add(cell_.known[*known]);
      return record_known(*known, kind, std::move(witness));
    }
    ++counts().failed;
    const size_t first_new = cell_.known.size();
    if (const auto place = attribute(regions_, call, assessment, witness.verdict, examiner_)) {
      deaths_[*place] += deaths;
      if (*place >= first_new) ++result_.findings[*place - first_new].failures;
      return;
    }
    // By kind, so that a crowd of wrong values cannot keep a crash out of the report.
    if (std::ranges::count(result_.findings, kind,
                           [](const Finding& each) { return each.failure.kind; }) >= most_shrinks)
      return;
    if (fails_reliably(cell_, examiner_, witness)) return add_finding(witness, deaths);
    Lucky& lucky = lucky_[kind];
    if (lucky.count++ == 0) lucky.first = std::move(witness);
  }

  /// Failures that might not replay count toward a finding of their kind, if there is one.
  void settle_lucky() {
    for (const auto& [kind, lucky] : lucky_) {
      const auto alike = std::ranges::find(result_.findings, kind,
                                           [](const Finding& each) { return each.failure.kind; });
      if (alike != result_.findings.end()) {
        alike->failures += lucky.count;
      } else {
        add_finding(*lucky.first, 0);
        result_.findings.back().failures = lucky.count;
      }
    }
  }

  void add_finding(const Witness& witness, int deaths) {
    const size_t first_new = cell_.known.size();
    const Regions found(regions_.begin() + static_cast<ptrdiff_t>(first_new), regions_.end());
    regions_.push_back(
        region_of(result_.findings.emplace_back(minimize_new(cell_, examiner_, witness, found))));
    deaths_.push_back(deaths);
    if (witness.verdict.failed_as(Kind::hang)) cell_.hangs->add(regions_.back());
  }

  void record_known(size_t region, Kind kind, Witness witness) {
    const auto hits = std::ranges::find_if(result_.known, [&](const KnownHits& each) {
      return each.region == region && each.kind == kind;
    });
    if (hits == result_.known.end())
      return result_.known.push_back({block_.cell, region, kind, 1, std::move(witness)});
    ++hits->count;
    const auto size = [](const Witness& each) {
      return case_elements(each.candidate.drawn.call, each.candidate.assessment);
    };
    if (size(witness) < size(hits->smallest)) hits->smallest = std::move(witness);
  }

  const Cell& cell_;
  const Block& block_;
  uint64_t seed_;
  Examiner examiner_;
  Examiner patient_examiner_;
  BlockResult result_;
  Regions regions_;          ///< The known ones, then one for each finding.
  std::vector<int> deaths_;  ///< For each region.
  int all_deaths_ = 0;
  int64_t next_;
  std::deque<Pending> pending_;
  std::map<Kind, Lucky> lucky_;
};

}  // namespace

BlockResult search(const Plan& plan, const Block& block, uint64_t seed, Executor& executor) {
  return BlockSearch(plan, block, seed, executor).run();
}

int64_t case_elements(const Case& call, const spec::Assessment& assessment) {
  int64_t elements = 0;
  for (const Shape* shape : data_shapes(call, assessment)) elements += element_count(*shape);
  return elements;
}

void count_verdict(Coverage& coverage, const Verdict& verdict, int64_t elements) {
  if (verdict.unsupported) return coverage.count_unsupported(*verdict.unsupported);
  if (verdict.passed()) ++coverage.counts.passed;
  coverage.counts.elements += elements;
  coverage.accuracy += verdict.accuracy;
  if (verdict.histogram) coverage.offer_histogram(verdict.histogram);
}

}  // namespace opconform::engine
