// Private to this folder.
#pragma once

#include "reports/case_file.hpp"
#include "reports/json_field.hpp"

namespace opconform::reports {

Json to_json(const Case& call, const History& history = {});
CaseFile read_case(const Field& field);

}  // namespace opconform::reports
