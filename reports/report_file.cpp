#include "reports/report_file.hpp"

#include "reports/case_file.hpp"
#include "reports/files.hpp"
#include "reports/html/page.hpp"
#include "reports/junit.hpp"
#include "reports/markdown.hpp"
#include "reports/report_json.hpp"

namespace opconform::reports {

void write_report(const Report& report, const std::filesystem::path& folder) {
  prepare_folder(report.findings.empty() ? folder : folder / "cases");
  for (const Finding& finding : report.findings)
    write_case_file(folder / finding.case_file(), finding.smallest);
  write_file(folder / "report.json", to_pretty_text(to_json(report)));
  // These are read on other machines, where the program's path would mean nothing.
  const ConsoleContext context{"opconform", folder};
  write_file(folder / "junit.xml", junit_report(report, context));
  write_file(folder / "summary.md", markdown_report(report, context));
  write_file(folder / "report.html", html_report(report, context));
}

}  // namespace opconform::reports
