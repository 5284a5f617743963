#pragma once

#include <map>

#include "framework/engine/minimize.hpp"

namespace opconform::engine {

/// The new findings of one block. Each failure that is entered ends up inside the regions of one of
/// them, so that accepting the findings accepts every failure that was seen.
class Ledger {
 public:
  Ledger(const Cell& cell, Examiner& examiner)
      : cell_(cell), examiner_(examiner), regions_(cell.known) {}

  /// Starts from the findings of a survey, before any failure is entered.
  void adopt(std::vector<Finding> findings);

  /// Notes how large the error of a failure is, if a finding covers it, and does not count it.
  void measure(const Witness& witness);

  /// Counts a failure that no known rule covers, and shrinks it if no finding does either. Returns
  /// the region that it lies in; nothing if it failed by luck.
  std::optional<Region> enter(Witness witness);

  std::vector<Finding> finish();

 private:
  struct Lucky {
    std::optional<Witness> first;
    int64_t count = 0;
  };

  std::optional<size_t> place_of(const Witness& witness);
  size_t add(Finding finding);
  size_t widen(size_t finding, const Witness& witness);
  void count(size_t place, const Witness& witness, int64_t failures);
  void list_regions();
  std::optional<size_t> last_of_kind(Kind kind) const;

  const Cell& cell_;
  Examiner& examiner_;
  std::vector<Finding> findings_;
  size_t adopted_ = 0;          ///< How many of them came from a survey.
  Regions regions_;             ///< The known ones, then those of the findings.
  std::vector<size_t> owners_;  ///< For each region that is not a known one, its finding.
  std::map<Kind, int> shrinks_;
  std::map<Kind, Lucky> lucky_;
  /// A failure on plain data has turned out to be no fault of its own, so no more are looked for.
  bool plain_data_is_a_patch_ = false;
};

}  // namespace opconform::engine
