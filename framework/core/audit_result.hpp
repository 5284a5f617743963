#pragma once

#include "framework/core/report.hpp"

namespace opconform {

/// What became of one faulty version of a spec's reference.
struct AuditedFault {
  std::string name;
  int64_t unnoticed = 0;  ///< Cases whose results it changed, and which passed all the same.
  bool caught = false;
  std::string tolerated;  ///< The spec's reason for accepting it, if it gives one.

  /// One that never changed a result is equivalent to the reference, on the cases drawn.
  bool equivalent() const { return !caught && unnoticed == 0; }
  bool survived() const { return !caught && unnoticed > 0 && tolerated.empty(); }
};

struct AuditedCell {
  std::string op;
  DType dtype = DType::float32;
  Accuracy accuracy;
  std::vector<AuditedFault> faults;
};

inline int64_t count_survivors(const std::vector<AuditedCell>& cells) {
  int64_t count = 0;
  for (const AuditedCell& cell : cells)
    count += std::ranges::count_if(cell.faults, &AuditedFault::survived);
  return count;
}

}  // namespace opconform
