// Private to this folder.
#pragma once

#include "reports/json_field.hpp"

namespace opconform::reports {

/// JSON has no NaN, infinity or dependable -0.0, so those are text.
Json real_to_json(double value);

Json to_json(const Tensor& tensor, const Layout& layout = {});
Input read_input(const Field& field);

}  // namespace opconform::reports
