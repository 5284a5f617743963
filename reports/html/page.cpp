#include "reports/html/page.hpp"

#include <fmt/format.h>

#include "reports/console_finding.hpp"
#include "reports/report_json.hpp"
#include "reports/terminal_text.hpp"
#include "reports/wording.hpp"

namespace opconform::reports {

// The files of this folder, embedded by CMake.
extern const std::string_view page_frame;
extern const std::string_view page_style;
extern const std::string_view page_script;

namespace {

/// Cells mostly have the same features and classes, whose names would be most of the page. Each
/// list of names is kept once, and a cell's reach becomes its place and the counts.
void share_reach_names(Json& data, const Report& report) {
  using Names = std::vector<std::pair<std::string, std::string>>;
  std::map<Names, size_t> places;
  Json lists = Json::array();
  for (size_t i = 0; i < report.coverage.size(); ++i) {
    Names names;
    std::vector<int64_t> counts;
    for (const auto& [feature, classes] : report.coverage[i].reach) {
      for (const auto& [value, cases] : classes) {
        names.emplace_back(feature, value);
        counts.push_back(cases);
      }
    }
    const auto [entry, is_new] = places.try_emplace(names, places.size());
    if (is_new) {
      Json& list = lists.emplace_back(Json::array());
      for (const auto& [feature, value] : names) list.push_back(Json::array({feature, value}));
    }
    data["coverage"][i]["reach"] = Json::array({entry->second, counts});
  }
  data["reach_names"] = std::move(lists);
}

void word_findings(Json& data, const Report& report, const ConsoleContext& context) {
  for (size_t i = 0; i < report.findings.size(); ++i) {
    const Finding& finding = report.findings[i];
    Json& json = data["findings"][i];
    json["when_text"] = when_text(finding);
    json["remark"] = remark_on(finding, report);
    json["replay"] = printable(replay_command(finding, report, context));
    constexpr int64_t most_elements = 1024;
    const auto is_large = [](const auto& input) {
      return input && input->tensor.size() > most_elements;
    };
    constexpr size_t most_calls = 8;
    const bool is_long = finding.history.size() > most_calls ||
                         std::ranges::any_of(finding.smallest.inputs, is_large);
    // As text, since JavaScript would round integers of 64 bits.
    json["case"] = is_long ? "" : to_pretty_text(json["case"]);
  }
}

/// With no "<", nothing in it can end the element that holds it.
std::string script_safe(const Json& data) {
  std::string safe;
  for (const char letter : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (letter == '<') {
      safe += "\\u003c";
    } else {
      safe += letter;
    }
  }
  return safe;
}

}  // namespace

std::string html_report(const Report& report, const ConsoleContext& context) {
  Json data = to_json(report);
  data.erase("ungrouped");
  data["seed"] = fmt::to_string(report.seed);
  data["headline"] = headline(report);
  data["failed"] = has_failed(report);
  data["caveats"] = caveats(report);
  share_reach_names(data, report);
  word_findings(data, report, context);
  return fmt::format(fmt::runtime(page_frame), fmt::arg("style", page_style),
                     fmt::arg("data", script_safe(data)), fmt::arg("script", page_script));
}

}  // namespace opconform::reports
