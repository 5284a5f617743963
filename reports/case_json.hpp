// Private to this folder.
#pragma once

#include "reports/json_field.hpp"

namespace opconform::reports {

Json to_json(const Case& call);
Case read_case(const Field& field);

}  // namespace opconform::reports
