#pragma once

#include <unordered_map>
#include <unordered_set>

#include "framework/engine/examiner.hpp"
#include "framework/engine/plan.hpp"

namespace opconform::engine {

/// What one step of an explanation may spend. It is counted in work, never in time.
struct ProbeBudget {
  int restarts = 0;
  int slow_restarts = 0;  ///< In place of `restarts`, where a worker takes seconds to start.
  int64_t elements = 1'000'000;
};

/// Is told of each variation that is run, unless it is null.
using ProbeListener = std::function<void(const Case&, const spec::Assessment&, const Verdict&)>;

/// Runs variations of a finding's case, and says whether they fail as it does.
class Prober {
 public:
  /// Failures in `taken` have another cause, and so say nothing of this one.
  Prober(const Cell& cell, Examiner& examiner, const Finding& finding, const Regions& taken,
         const ProbeListener& listener);

  void begin(ProbeBudget budget);
  bool spent() const;

  /// Nothing if the call cannot be made in that cell, fails for another reason, or is not afforded.
  std::optional<bool> fails(const Case& call, const Cell& cell);

  /// Whether a call that has been tried failed in a way that may or may not have this cause.
  bool failed_elsewhere(const Case& call) const { return elsewhere_.contains(fingerprint(call)); }
  /// Whether it failed as the finding does, on a value that another region happens to name.
  bool failed_on_taken_values(const Case& call) const {
    return on_taken_values_.contains(fingerprint(call));
  }

  /// The kinds that are akin to the finding's, and that a call inside the region has shown.
  std::vector<Kind> kinds_inside(const Conditions& region) const;

 private:
  std::optional<bool> run(const spec::Call& call, const spec::Assessment& assessment);

  const Cell& cell_;
  Examiner& examiner_;
  Kind kind_;
  const Regions& taken_;
  const ProbeListener& listener_;
  const spec::Rule* broken_;
  std::vector<Value> modes_;
  Regions deadly_;
  bool by_chance_;
  int restarts_left_ = 0;
  int64_t elements_left_ = 0;
  int calls_ = 0;  ///< Since `begin`.
  std::unordered_map<uint64_t, std::optional<bool>> outcomes_;
  std::unordered_set<uint64_t> elsewhere_;
  std::unordered_set<uint64_t> on_taken_values_;
  std::vector<std::pair<Kind, Case>> akin_;
};

}  // namespace opconform::engine
