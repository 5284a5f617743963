// Private to this folder.
#pragma once

#include "framework/core/report.hpp"
#include "reports/json_field.hpp"

namespace opconform::reports {

/// As docs/report.schema.json describes it.
Json to_json(const Report& report);

}  // namespace opconform::reports
