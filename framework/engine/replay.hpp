#pragma once

#include "framework/engine/plan.hpp"

namespace opconform::engine {

struct SavedCase {
  std::string path;
  Case call;        ///< Normalized.
  History history;  ///< Likewise.
};

/// Gives the case exactly the backend's variants. Returns why it cannot run there, if it cannot.
std::optional<std::string> adapt(Case& call, const spec::Assessment& assessment, const Cell& cell);

/// Judges each case, as it stands, on each backend. Throws InputError for a case whose `expected`
/// the oracle does not accept, or that is invalid and meant for a backend that does not validate.
Report replay(const spec::Catalog& catalog, const Backends& backends,
              const std::vector<SavedCase>& cases, const Policy& policy);

}  // namespace opconform::engine
