#pragma once

#include "reports/export/script.hpp"

namespace opconform::reports {

/// The end of a script: it calls `run()`, and fails for as long as the fault is there.
/// `input_lines` make the inputs afresh.
std::string script_check(const ScriptSource& source, const std::vector<std::string>& input_lines);

}  // namespace opconform::reports
