// The one value from which every kind of report is written.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "framework/core/accuracy.hpp"
#include "framework/core/finding.hpp"

namespace opconform {

struct Counts {
  int64_t passed = 0;
  int64_t failed = 0;
  int64_t known = 0;
  int64_t unsupported = 0;
  int64_t skipped = 0;     ///< Steered away from a crash or hang that was already found.
  int64_t undrawable = 0;  ///< No case fitted `--where`.
  int64_t elements = 0;

  /// Those that reached a kernel.
  int64_t cases() const { return passed + failed + known; }
  Counts& operator+=(const Counts& other);
};

/// What happened in one cell: a backend, an op and a dtype.
struct Coverage {
  std::string backend;
  std::string op;
  DType dtype = DType::float32;
  Counts counts;
  Accuracy accuracy;
  std::map<std::string, int64_t> unsupported_reasons;
  std::optional<Histogram> histogram;  ///< Of a random op's largest sample.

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

struct Report {
  uint64_t seed = 0;
  bool strict = false;
  std::vector<std::string> allow;  ///< What the user added to the backends' own allowances.
  std::vector<std::string> where;
  std::vector<BackendSummary> backends;
  std::vector<Coverage> coverage;
  std::vector<Finding> findings;

  Counts summary() const;
  int64_t new_findings() const;
  const BackendSummary& backend_of(const Finding& finding) const;
};

}  // namespace opconform
