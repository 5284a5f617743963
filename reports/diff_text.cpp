#include <fmt/format.h>

#include "reports/diff.hpp"
#include "reports/terminal_text.hpp"
#include "reports/wording.hpp"

namespace opconform::reports {

std::string diff_text(const Diff& diff) {
  constexpr std::array titles{"NEW FINDINGS",
                              "FINDINGS THAT SPREAD",
                              "LOST SUPPORT",
                              "LESS ACCURATE",
                              "New, but perhaps an old fault on other cases",
                              "New, but known",
                              "Fixed",
                              "Not seen, and perhaps not fixed",
                              "Gained support",
                              "More accurate"};
  std::string text;
  for (auto first = diff.changes.begin(); first != diff.changes.end();) {
    const Change::Type type = first->type;
    std::vector<std::vector<std::string>> rows;
    for (; first != diff.changes.end() && first->type == type; ++first) {
      const char* colon = first->dtypes.empty() || first->detail.empty() ? "" : ": ";
      rows.push_back({first->backend, first->subject,
                      fmt::format("{}{}{}", fmt::join(first->dtypes, ", "), colon, first->detail)});
    }
    text += fmt::format("{}\n{}\n", titles[static_cast<size_t>(type)], table(rows, 3, "  "));
  }
  for (const std::string& note : diff.notes) text += "note: " + one_line(note) + "\n";
  const int64_t worse = diff.regressions();
  if (worse == 0 && diff.compared_cells == 0)
    return printable(text + "nothing could be compared\n");
  return printable(text + fmt::format("{} compared: {}\n", counted(diff.compared_cells, "cell"),
                                      worse == 0 ? "no regression" : counted(worse, "regression")));
}

}  // namespace opconform::reports
