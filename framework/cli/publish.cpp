#include "framework/cli/publish.hpp"

#include <fmt/format.h>

#include "reports/console.hpp"
#include "reports/report_file.hpp"
#include "reports/wording.hpp"

namespace opconform::cli {

Exit publish(const Report& report, const Context& context,
             const std::optional<std::string>& folder) {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - context.started;
  // Printed first, so that a full disk does not take the findings with it.
  fmt::print("{}", reports::console_report(report, {context.program, folder, elapsed.count()}));
  if (folder) reports::write_report(report, *folder);
  const bool stale = std::ranges::count(report.unmet_gates, "stale", &UnmetGate::gate) > 0;
  if (report.new_findings() > 0 || stale) return Exit::new_finding;
  return reports::has_failed(report) ? Exit::nothing_judged : Exit::clean;
}

}  // namespace opconform::cli
