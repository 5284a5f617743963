#include "reports/junit.hpp"

#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "reports/terminal_text.hpp"
#include "reports/wording.hpp"

namespace opconform::reports {
namespace {

using pugi::xml_node;
using State = CellResult::State;

void set(xml_node node, const char* key, std::string_view text) {
  node.append_attribute(key) = printable(text).c_str();
}

void add_test(xml_node suite, const std::string& group, std::string_view test_name,
              const CellResult& result) {
  xml_node test = suite.append_child("testcase");
  set(test, "classname", group);
  set(test, "name", test_name);
  if (result.state == State::skipped)
    return set(test.append_child("skipped"), "message", result.message);
  const bool failed = result.state == State::failed;
  const xml_node output = test.append_child(failed ? "failure" : "system-out");
  if (failed) set(output, "message", result.message);
  output.text() = printable(result.message + "\n" + result.details).c_str();
}

void add_properties(xml_node suite, const Report& report, const BackendSummary& backend) {
  xml_node properties = suite.append_child("properties");
  const auto add = [&](const char* key, const std::string& value) {
    if (value.empty()) return;
    const xml_node property = properties.append_child("property");
    set(property, "name", key);
    set(property, "value", value);
  };
  add("version", backend.version);
  add("device", backend.device);
  add("seed", fmt::to_string(report.seed));
  add("backend_allowances", fmt::to_string(fmt::join(backend.allowances, ",")));
  add("allow", fmt::to_string(fmt::join(report.allow, ",")));
  add("incomplete", fmt::to_string(fmt::join(caveats(report), "; ")));
}

void add_counts(xml_node node) {
  const auto count = [&](const char* query) { return node.select_nodes(query).size(); };
  node.append_attribute("tests") = count("descendant::testcase");
  node.append_attribute("failures") = count("descendant::failure");
  node.append_attribute("errors") = 0;
  node.append_attribute("skipped") = count("descendant::skipped");
}

void add_suite(xml_node root, const Report& report, const BackendSummary& backend,
               const ConsoleContext& context) {
  const xml_node suite = root.append_child("testsuite");
  set(suite, "name", backend.name);
  add_properties(suite, report, backend);
  for (const Coverage& cell : report.coverage) {
    if (cell.backend != backend.name) continue;
    add_test(suite, backend.name + "." + cell.op, name(cell.dtype),
             result_of(cell, report, context));
  }
  const std::string gates = backend.name + ".gates";
  int unmet = 0;
  for (const UnmetGate& gate : report.unmet_gates) {
    if (gate.backend != backend.name) continue;
    add_test(suite, gates, fmt::format("{} {}", gate.gate, ++unmet), {State::failed, gate.message});
  }
  // A file of skipped tests alone would show as a success.
  if (judged_nothing(report)) add_test(suite, gates, "judged", {State::failed, headline(report)});
  if (report.interrupted) add_test(suite, gates, "finished", {State::failed, report.cut_short});
  add_counts(suite);
}

}  // namespace

std::string junit_report(const Report& report, const ConsoleContext& context) {
  pugi::xml_document document;
  const xml_node root = document.append_child("testsuites");
  set(root, "name", "opconform");
  for (const BackendSummary& backend : report.backends) add_suite(root, report, backend, context);
  add_counts(root);
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace opconform::reports
