// What a run must show, besides no new finding.
#pragma once

#include "framework/core/report.hpp"
#include "framework/spec/catalog.hpp"

namespace opconform::engine {

/// Throws InputError for a requirement that names no op and dtype of the catalog.
void check_requirements(const spec::Catalog& catalog, const Gates& gates);

std::vector<UnmetGate> unmet_gates(const spec::Catalog& catalog, const Report& report);

}  // namespace opconform::engine
