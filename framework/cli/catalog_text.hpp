// The text of `list` and `describe`.
#pragma once

#include "framework/engine/backend.hpp"

namespace opconform::cli {

std::string list_ops(const std::vector<const spec::OpSpec*>& specs);
std::string list_support(const engine::Backend& backend,
                         const std::vector<const spec::OpSpec*>& specs);
std::string describe_op(const spec::OpSpec& spec);

}  // namespace opconform::cli
