// What changed from one report to another.
#pragma once

#include "framework/core/report.hpp"

namespace opconform::reports {

struct Change {
  /// The regressions come first.
  enum class Type : uint8_t {
    new_finding,
    spread,
    lost_support,
    less_accurate,
    perhaps_old,
    newly_known,
    fixed,
    not_seen,
    gained_support,
    more_accurate,
  };

  Type type;
  std::string backend;
  std::string subject;  ///< A finding's id, or an op.
  std::string detail;
  std::vector<std::string_view> dtypes;

  bool is_regression() const { return type <= Type::less_accurate; }
};

struct Diff {
  std::vector<Change> changes;
  std::vector<std::string> notes;  ///< How the two runs differ.
  int64_t compared_cells = 0;

  int64_t regressions() const;
};

/// Backends are paired by name; two reports of one backend each are compared whatever their names.
Diff compare(const Report& before, const Report& after);

std::string diff_text(const Diff& diff);

}  // namespace opconform::reports
