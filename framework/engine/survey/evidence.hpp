#pragma once

#include <deque>
#include <map>

#include "framework/engine/minimize.hpp"
#include "framework/engine/survey/row_set.hpp"

namespace opconform::engine {

/// The calls that a survey has judged. Each is tested against a condition once at most.
class Evidence {
 public:
  explicit Evidence(const spec::OpSpec& spec) : spec_(spec) {}

  /// Returns its row.
  size_t add(Witness witness);
  size_t size() const { return rows_.size(); }
  const Witness& operator[](size_t row) const { return rows_[row]; }
  spec::Call call(size_t row) const { return {spec_, rows_[row].candidate.drawn.call}; }

  /// Stays valid, but does not grow with `add` until it is asked for again.
  const RowSet& meeting(const Condition& condition);
  RowSet meeting(const Conditions& conditions);
  RowSet where(const std::function<bool(size_t row)>& test) const;

  /// The least and the greatest number that a feature has in any row; nothing if it has none.
  std::optional<Range> span(const std::string& feature);

 private:
  using Column = std::vector<std::optional<Range>>;

  const Column& extremes_of(const std::string& feature);

  const spec::OpSpec& spec_;
  std::deque<Witness> rows_;
  std::map<std::string, Column> extremes_;
  std::map<std::pair<std::string, std::string>, RowSet> meeting_;  ///< By feature and text.
};

}  // namespace opconform::engine
