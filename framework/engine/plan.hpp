#pragma once

#include "framework/engine/backend.hpp"
#include "framework/engine/hang_record.hpp"
#include "framework/spec/case_source.hpp"

namespace opconform::engine {

/// How results are judged, in a run and in a replay alike.
struct Policy {
  std::vector<std::string> allow;
  bool strict = false;
  std::vector<KnownRule> known;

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

  /// The op and dtype pairs. Throws InputError for a name that matches nothing.
  std::vector<std::pair<const spec::OpSpec*, DType>> pairs(const spec::Catalog& catalog) const;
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
  std::shared_ptr<HangRecord> hangs;  ///< Shared with the op's other dtypes.

  /// With nothing counted yet.
  Coverage blank_coverage() const { return {backend.summary().name, spec.name, dtype}; }
  /// Why `support` is null.
  std::string why_unsupported() const;
};

/// With no source and no record of hangs.
Cell make_cell(const Backend& backend, const spec::OpSpec& spec, DType dtype, const Policy& policy);

/// A stretch of a cell's cases. It is cut the same way however many jobs there are.
struct Block {
  size_t cell;
  int64_t first;
  int64_t count;
  bool sweeps;  ///< Its numbers count stretches of float32 values, not drawn cases.
};

struct Plan {
  std::vector<Cell> cells;
  std::vector<Block> blocks;
};

/// Throws InputError for a condition that names nothing that exists.
Plan make_plan(const spec::Catalog& catalog, const Backends& backends, const Selection& selection,
               const Policy& policy);

/// Throws InputError for an allowance or a known rule that names nothing that exists.
void check_policy(const spec::Catalog& catalog, const Backends& backends, const Policy& policy);

}  // namespace opconform::engine
