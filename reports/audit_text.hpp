#pragma once

#include "framework/core/audit_result.hpp"

namespace opconform::reports {

/// A line for each op, then each fault that got through. Of many ops, only what deserves a look.
std::string audit_text(const std::vector<AuditedCell>& cells);

}  // namespace opconform::reports
