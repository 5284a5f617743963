#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/core/case.hpp"
#include "framework/core/condition.hpp"
#include "framework/core/failure.hpp"

namespace opconform {

/// An accepted fault. A failure is known if rules cover every one of its wrong elements.
struct KnownRule {
  std::string backend;  ///< A glob, as is `op`.
  std::string op;
  std::vector<Kind> kinds;
  Conditions conditions;
  std::optional<double> max_ulps;  ///< A larger error is a new finding.
  std::string reason;
  std::optional<Case> example;
  std::string origin;                     ///< The file and the place in it, for messages.
  std::vector<Conditions> other_regions;  ///< It covers these as it does `conditions`.
  std::string message;  ///< A glob that the failure's message must match; empty for any.
  /// As for `--allow`. If there is one, it covers only the near misses that this would pass.
  std::string allowance;
};

/// Calls that were made to test a region.
struct Trials {
  int64_t tried = 0;
  int64_t failed = 0;

  void count(bool has_failed) { *this += {1, has_failed ? 1 : 0}; }
  double rate() const {
    return tried == 0 ? 0 : static_cast<double>(failed) / static_cast<double>(tried);
  }
  Trials& operator+=(const Trials& other) {
    tried += other.tried;
    failed += other.failed;
    return *this;
  }
  bool operator==(const Trials&) const = default;
};

struct ShrinkRecord {
  int64_t evaluations = 0;
  std::string from;       ///< The tensors of the case as drawn.
  bool confirmed = true;  ///< Whether it failed again in a fresh worker, after its history if any.
  bool finished = true;   ///< False if a signal came first: the case is then as it was drawn.
};

/// A call that a worker must make before a case fails.
struct EarlierCall {
  Case call;
  int64_t times = 1;

  bool operator==(const EarlierCall&) const = default;
};
using History = std::vector<EarlierCall>;

/// The same case by another route through the backend, to show which layer is to blame.
struct Control {
  std::string name;
  std::string outcome;  ///< "passed", "unsupported" or a kind of finding.
};

struct Finding {
  std::string id;
  std::string backend;
  Failure failure;
  Case smallest;
  std::string call;  ///< `smallest` on one line.
  DType dtype = DType::float32;
  DTypes seen_in;
  /// When it fails. Later failures inside it count as this finding.
  Conditions region;
  std::vector<Conditions> other_regions;  ///< Where else the same cause was met.
  Trials inside;
  Trials outside;  ///< Calls like those inside, but for one condition of `region`.
  /// Whether `region` has a clean edge: near `smallest`, calls fail inside it and pass outside.
  bool sharp = false;

  std::vector<Kind> other_kinds;  ///< How else the same cause showed.
  /// Of any wrong element that counts as this finding; nothing if some error has no size.
  std::optional<double> worst_ulps;
  std::vector<std::string> indifferent;  ///< Features that were varied and made no difference.
  int64_t failures = 1;        ///< Drawn cases; 0 if only the example of a known rule failed.
  std::optional<size_t> rule;  ///< Which known rule covers it.
  std::string reason;          ///< That rule's.
  ShrinkRecord shrink;
  std::vector<Control> controls;
  std::string replayed_from;  ///< The case file, if the case was not drawn.
  /// The block that met it, counted from 1, or 0 for a rule's example. A merge breaks ties by it.
  int64_t block = 0;
  std::string wording;  ///< For a refusal: a glob that all its messages match; empty for any.
  /// For a near miss that a named allowance explains: a list under which all its failures pass.
  std::string needs;
  /// The id of the first finding of another op that fails alike, if there is one before it.
  std::string like;
  History history;  ///< Empty unless `smallest` passes alone.

  bool known() const { return rule.has_value(); }
  /// False for a case that was only replayed, or that a signal kept from being explained.
  bool has_region() const { return replayed_from.empty() && shrink.finished; }
  std::string case_file() const { return "cases/" + id + ".json"; }
};

}  // namespace opconform
