// What JUnit, Markdown, HTML and GoogleTest all say of a report.
#pragma once

#include "reports/console.hpp"

namespace opconform::reports {

/// "1 case", "2 cases".
std::string counted(int64_t count, std::string_view noun);

/// Whether nothing was judged in a whole run. A shard may well have had no work.
bool judged_nothing(const Report& report);
bool has_failed(const Report& report);

/// "2 new findings, 1 known".
std::string headline(const Report& report);

/// Why the report is not of a whole run, if it is not.
std::vector<std::string> caveats(const Report& report);

/// What it takes to see the failure again, if not just its shrunk case; otherwise empty.
std::string remark_on(const Finding& finding, const Report& report);

/// When the finding fails, with its regions joined by "or"; empty if it always does.
std::string when_text(const Finding& finding);

bool was_seen_in(const Finding& finding, const Coverage& cell);

/// One cell as a test.
struct CellResult {
  enum class State : uint8_t { passed, failed, skipped };

  State state = State::passed;
  std::string message;  ///< One line.
  std::string details;  ///< Its findings, as the console shows them.
};

CellResult result_of(const Coverage& cell, const Report& report, const ConsoleContext& context);

}  // namespace opconform::reports
