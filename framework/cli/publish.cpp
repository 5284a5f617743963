#include "framework/cli/publish.hpp"

#include <fmt/format.h>

#include <csignal>

#include "framework/engine/interruption.hpp"
#include "reports/console.hpp"
#include "reports/terminal_text.hpp"
#include "reports/wording.hpp"

namespace opconform::cli {
namespace {

/// No backend has said its name, so each goes by its argument.
Report report_of_nothing(std::vector<std::string> arguments) {
  std::ranges::sort(arguments);
  arguments.erase(std::unique(arguments.begin(), arguments.end()), arguments.end());
  Report report;
  for (const std::string& argument : arguments)
    report.backends.push_back({.name = argument, .device = "not loaded", .argument = argument});
  engine::note_interruption(report);
  return report;
}

void note_other_cases(const std::vector<std::filesystem::path>& files) {
  if (files.empty()) return;
  const std::string more = files.size() > 1 ? fmt::format(" and {} more", files.size() - 1) : "";
  std::fprintf(stderr, "opconform: not of this report, and left in place: %s%s\n",
               reports::one_line(files[0].string()).c_str(), more.c_str());
}

}  // namespace

Report judge_until_interrupted(const BackendOptions& options, const spec::Catalog& catalog,
                               const std::function<Report(const engine::Backends&)>& judge) {
  // In a debugger, Ctrl-C is the debugger's.
  if (!options.debug) engine::catch_interruptions();
  // A reader that goes away, as `head` does, must not cost the report. Unlike SIG_IGN, a handler
  // does not pass to the workers.
  std::signal(SIGPIPE, [](int) {});
  try {
    return judge(options.load(catalog));
  } catch (const engine::Interrupted&) {
    return report_of_nothing(options.backends);
  }
}

Exit publish(const Report& report, const Context& context, const std::optional<std::string>& folder,
             reports::OldCases old_cases) {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - context.started;
  // Printed first, so that a full disk does not take the findings with it. Nor may a failure to
  // print take the files, so it is looked for only at the end.
  std::fputs(reports::console_report(report, {context.program, folder, elapsed.count()}).c_str(),
             stdout);
  std::fflush(stdout);
  if (folder) note_other_cases(reports::write_report(report, *folder, old_cases));
  engine::end_if_interrupted();
  const bool stale = std::ranges::count(report.unmet_gates, "stale", &UnmetGate::gate) > 0;
  if (report.new_findings() > 0 || stale) return Exit::new_finding;
  return reports::has_failed(report) ? Exit::nothing_judged : Exit::clean;
}

}  // namespace opconform::cli
