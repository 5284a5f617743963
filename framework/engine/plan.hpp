#pragma once

#include <deque>

#include "framework/engine/backend.hpp"
#include "framework/engine/death_record.hpp"
#include "framework/engine/survey/shared_survey.hpp"
#include "framework/spec/case_source.hpp"

namespace opconform::engine {

/// How results are judged, in a run and in a replay alike.
struct Policy {
  std::vector<std::string> allow;
  bool strict = false;
  std::vector<KnownRule> known;
  Gates gates;

  std::vector<Grant> grants() const;
};

/// Which cases are drawn.
struct Selection {
  std::vector<std::string> ops;     ///< Globs; none for all.
  std::vector<std::string> dtypes;  ///< Likewise.
  Conditions where;
  int64_t cases = 1000;
  uint64_t seed = 0;
  bool exhaustive = false;  ///< Unary ops meet every float32 too.
  int jobs = 1;
  Shard shard;
  std::optional<Seconds> time_budget;
  bool fail_fast = false;

  /// The op and dtype pairs. Throws InputError for a name that matches nothing.
  std::vector<std::pair<const spec::OpSpec*, DType>> pairs(const spec::Catalog& catalog) const;
};

/// The example of a known rule, ready to run in one cell.
struct Example {
  size_t rule;
  Case call;
  std::string origin;
  bool lent;  ///< It was written for another of the rule's ops, so its passing means nothing.
};

/// One backend, op and dtype.
struct Cell {
  const Backend& backend;
  const spec::OpSpec& spec;
  DType dtype;
  const OpSupport* support;  ///< Null if the backend lacks the op or the dtype.
  Allowances allowances;
  Regions known;
  std::optional<spec::CaseSource> source;
  std::shared_ptr<DeathRecord> deaths;   ///< Shared with the op's other dtypes.
  std::shared_ptr<SharedSurvey> survey;  ///< Likewise.
  /// The cells of this backend and op that the run draws from, this one included.
  std::shared_ptr<std::vector<const Cell*>> kin;
  std::vector<Example> examples;

  /// With nothing counted yet.
  Coverage blank_coverage() const { return {backend.summary().name, spec.name, dtype}; }
  /// Whether the run draws from every dtype that the backend declares for the op.
  bool has_all_its_kin() const;
  /// The one of its kin that a call belongs to; itself if there is none.
  const Cell& kin_of(const spec::Candidate& candidate) const;
  /// Why `support` is null.
  std::string why_unsupported() const;
};

/// With none of what only a plan gives it: a source, kin and examples.
Cell make_cell(const Backend& backend, const spec::OpSpec& spec, DType dtype, const Policy& policy);

/// A stretch of a cell's cases. It is cut the same way however many jobs there are.
struct Block {
  size_t cell;
  int64_t first;
  int64_t count;
  bool sweeps;  ///< Its numbers count stretches of float32 values, not drawn cases.
};

struct Plan {
  std::deque<Cell> cells;  ///< They point to one another, and so must stay where they are.
  std::vector<Block> blocks;
  int64_t cases = 0;  ///< In each cell.
};

/// Throws InputError for a condition that names nothing that exists.
Plan make_plan(const spec::Catalog& catalog, const Backends& backends, const Selection& selection,
               const Policy& policy);

/// Throws InputError for an allowance, a known rule or a gate that names nothing that exists.
void check_policy(const spec::Catalog& catalog, const Backends& backends, const Policy& policy);

}  // namespace opconform::engine
