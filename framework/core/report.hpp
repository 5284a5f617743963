// The one value from which every kind of report is written.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "framework/core/accuracy.hpp"
#include "framework/core/error_profile.hpp"
#include "framework/core/finding.hpp"

namespace opconform {

struct Counts {
  int64_t passed = 0;
  int64_t failed = 0;
  int64_t known = 0;
  int64_t unsupported = 0;
  int64_t skipped = 0;     ///< Steered away from a crash or hang that was already found.
  int64_t undrawable = 0;  ///< No case fitted `--where`.
  int64_t not_run = 0;     ///< The run was cut short before their turn.
  int64_t elements = 0;

  /// Those that reached a kernel.
  int64_t cases() const { return passed + failed + known; }
  Counts& operator+=(const Counts& other);
};

/// For each feature and each class of its values, the judged cases that had it. A class that could
/// have been drawn and was never reached is there with 0.
using Reach = std::map<std::string, std::map<std::string, int64_t>>;

/// What happened in one cell: a backend, an op and a dtype.
struct Coverage {
  std::string backend;
  std::string op;
  DType dtype = DType::float32;
  Counts counts;
  Accuracy accuracy;
  std::map<std::string, int64_t> unsupported_reasons;
  std::optional<Histogram> histogram;  ///< Of a random op's largest sample.
  Reach reach;
  ErrorProfile errors;

  /// Each as "feature = class".
  std::vector<std::string> never_reached() const;
  /// For a cell in which nothing was judged.
  std::string why_idle() const;

  void count_unsupported(const std::string& reason, int64_t cases = 1);
  void offer_histogram(const std::optional<Histogram>& candidate);
  Coverage& operator+=(const Coverage& other);
};

struct BackendSummary {
  std::string name;
  std::string version;
  std::string device;
  std::string instruction_set;
  std::string argument;  ///< As given to `--backend`, options included.
  std::vector<std::string> allowances;
  std::map<std::string, std::string> checks_not_applied;  ///< With the reason for each.
  std::vector<std::string> unknown_ops;  ///< Declared, but not in the catalog: perhaps mistyped.
};

/// What became of one known rule on one backend.
struct RuleOutcome {
  enum class Example : uint8_t { absent, not_run, passes, fails };
  static constexpr std::array<std::string_view, 4> example_names{"absent", "not_run", "passes",
                                                                 "fails"};

  size_t rule = 0;  ///< Its place among all the known rules of the run.
  std::string origin;
  std::string backend;
  std::string op;  ///< The rule's glob.
  std::string reason;
  Example example = Example::absent;
  int64_t failures = 0;  ///< Drawn cases that it covered.
  int64_t passes = 0;    ///< Drawn cases that passed inside it; counted only if it has no example.

  /// Whether it was put to the test, and nothing failed.
  bool stale() const;
  RuleOutcome& operator+=(const RuleOutcome& other);
};

/// One line of the table of what a backend must support.
struct Requirement {
  std::string backend;  ///< A glob, as are the others.
  std::string op;
  std::vector<std::string> dtypes;

  bool operator==(const Requirement&) const = default;
};

/// What a run must show, besides no new finding.
struct Gates {
  int64_t min_cases = 0;  ///< Judged, on each backend.
  std::vector<Requirement> required;
  bool fail_on_stale = false;

  bool operator==(const Gates&) const = default;
};

struct UnmetGate {
  std::string gate;  ///< "min_cases", "require" or "stale".
  std::string backend;
  std::string message;
};

struct Shard {
  int index = 1;  ///< From 1.
  int count = 1;

  bool is_partial() const { return count > 1; }
};

struct Report {
  uint64_t seed = 0;
  bool strict = false;
  std::vector<std::string> allow;  ///< What the user added to the backends' own allowances.
  std::vector<std::string> where;
  std::vector<BackendSummary> backends;
  std::vector<Coverage> coverage;
  std::vector<Finding> findings;
  int64_t cases_per_cell = 0;      ///< 0 for a replay.
  std::vector<RuleOutcome> rules;  ///< Of those that speak of a backend and op of this run.
  Gates gates;
  std::vector<UnmetGate> unmet_gates;  ///< None in a shard: its gates wait for the merge.
  std::string cut_short;               ///< Why the run stopped early; empty if it did not.
  Shard shard;
  /// A digest of all that decides which cases are drawn and how they are judged. The shards of one
  /// run have the same.
  std::string plan;
  /// In a shard only: the findings of its blocks before they were grouped, for the merge.
  std::vector<Finding> ungrouped;
  bool interrupted = false;  ///< By a signal, which `cut_short` names. Such a run is never a pass.

  Counts summary() const;
  int64_t new_findings() const;
  /// Never in a shard or in a run that was cut short, since the rest may have met the fault.
  bool is_stale(const RuleOutcome& rule) const;
  std::vector<const RuleOutcome*> stale_rules() const;
  const BackendSummary& backend_of(const Finding& finding) const;
};

}  // namespace opconform
