#pragma once

#include "framework/cli/command.hpp"
#include "framework/cli/options.hpp"
#include "reports/report_file.hpp"

namespace opconform::cli {

/// Loads the backends and has `judge` make the report. SIGINT and SIGTERM then end the work early
/// rather than the process, and the report says so.
Report judge_until_interrupted(const BackendOptions& options, const spec::Catalog& catalog,
                               const std::function<Report(const engine::Backends&)>& judge);

/// Prints the report, writes it into `folder` if there is one, and gives its verdict.
Exit publish(const Report& report, const Context& context, const std::optional<std::string>& folder,
             reports::OldCases old_cases = reports::OldCases::remove);

}  // namespace opconform::cli
