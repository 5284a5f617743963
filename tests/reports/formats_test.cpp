// Each format is read by a program of someone else's, as its users will have it read.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "reports/console_finding.hpp"
#include "reports/diff.hpp"
#include "reports/files.hpp"
#include "reports/markdown.hpp"
#include "reports/report_file.hpp"
#include "reports/terminal_text.hpp"
#include "tests/reports/sample_report.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Formats : public ::testing::Test, protected Workspace {
 protected:
  void SetUp() override { publish(sample_report()); }
  void publish(const Report& report) const { reports::write_report(report, path("sample")); }

  /// With no key allowed that the schema does not describe.
  Outcome validate(const std::string& file) const {
    json schema = json::parse(reports::read_file(source_path("docs/report.schema.json")));
    close(schema);
    return execute({"/usr/bin/python3", "-m", "jsonschema", "--instance", file,
                    write("closed.json", schema.dump())});
  }

  std::string xpath(const std::string& query) const {
    const Outcome outcome = execute({"xmllint", "--xpath", query, "sample/junit.xml"});
    EXPECT_EQ(outcome.exit, 0) << outcome.output;
    return outcome.output.substr(0, outcome.output.find_last_not_of('\n') + 1);
  }

  std::string rendered_summary() const {
    return execute({"cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "sample/summary.md"})
        .output;
  }

  /// Opens the page, and gives what tests/reports/use_page.js sees as it clicks through it.
  json use_page() const {
    const std::string page =
        write("used.html", reports::read_file(path("sample/report.html")) + "<script>" +
                               reports::read_file(source_path("tests/reports/use_page.js")) +
                               "</script>");
    const std::string dom =
        execute({"chromium-headless-shell", "--no-sandbox", "--disable-gpu",
                 "--disable-background-networking", "--user-data-dir=" + path("profile"),
                 "--virtual-time-budget=60000", "--dump-dom", "file://" + page})
            .output;
    const std::string opening = "<script type=\"application/json\" id=\"seen\">";
    const size_t start = dom.find(opening);
    if (start == std::string::npos) throw std::runtime_error("the page did not run: " + dom);
    const size_t first = start + opening.size();
    return json::parse(dom.substr(first, dom.find("</script>", first) - first));
  }

 private:
  static void close(json& schema) {
    if (!schema.is_structured()) return;
    for (json& part : schema) close(part);
    if (schema.contains("properties")) schema["additionalProperties"] = false;
  }
};

TEST_F(Formats, TheSchemaDescribesEveryKey) {
  for (const std::string& file :
       {path("sample/report.json"), source_path("tests/reports/earlier/report.json")}) {
    const Outcome outcome = validate(file);
    EXPECT_EQ(outcome.exit, 0) << file << outcome.output;
  }
}

TEST_F(Formats, TheSchemaTakesARealShard) {
  const Outcome ran =
      run(test_backend("planted"), {"--op", "pad,uniform,exp", "--dtype", "float32", "--cases",
                                    "40", "--shard", "1/2", "--out", "real"});
  ASSERT_LE(ran.exit, 1) << ran.output;
  const Outcome outcome = validate("real/report.json");
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
}

TEST_F(Formats, TheSchemaRefusesAWrongReport) {
  json report = json::parse(reports::read_file(path("sample/report.json")));
  report["findings"][0]["kind"] = "mishap";
  report["coverage"][0].erase("passed");
  const Outcome outcome = validate(write("wrong.json", report.dump()));
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_THAT(outcome.output,
              AllOf(HasSubstr("'mishap' is not one of"), HasSubstr("'passed' is a required")));
}

TEST_F(Formats, JUnitHasATestForEachCellAndUnmetGate) {
  EXPECT_EQ(xpath("concat(/*/@tests, ' ', /*/@failures, ' ', /*/@skipped)"), "6 3 1");
  EXPECT_THAT(xpath("string(//testcase[@classname='mylib.sqrt' and @name='float32']/failure)"),
              AllOf(HasSubstr("10 of 100 cases failed"), HasSubstr("cases/sqrt-000001.json")));
  EXPECT_EQ(xpath("count(//testcase[@classname='mylib.exp']/failure)"), "0");
  EXPECT_THAT(xpath("string(//testcase[@classname='mylib.exp'])"), HasSubstr("It is old."));
  EXPECT_THAT(xpath("string(//testcase[@classname='mylib.gates'])"),
              HasSubstr("pad was not judged"));
  EXPECT_THAT(xpath("string(//skipped/@message)"), HasSubstr("]]> & <!--"));
}

TEST_F(Formats, ARunThatJudgedNothingIsNoSuccess) {
  Report report = sample_report();
  report.coverage = {report.coverage[3]};
  report.findings.clear();
  report.unmet_gates.clear();
  publish(report);
  EXPECT_NE(xpath("string(/*/@failures)"), "0");
  EXPECT_THAT(rendered_summary(), HasSubstr("❌ opconform: Nothing was judged"));
}

TEST_F(Formats, MarkdownKeepsABackendsWordsAsText) {
  EXPECT_THAT(
      rendered_summary(),
      AllOf(HasSubstr("2 new findings, 1 known, 1 unmet gate"),
            HasSubstr("<td><code>sqrt-000001</code></td>"), HasSubstr("the time budget ran out"),
            HasSubstr("&lt;img src=x"), Not(HasSubstr("<img")), Not(HasSubstr("<a ")),
            Not(HasSubstr("<h1")), Not(HasSubstr("<strong>b"))));
}

TEST(TerminalText, HasAnEscapeForWhateverWouldSteerItsReader) {
  EXPECT_EQ(reports::printable("a\x1b[2J\r\xC2\x9B\n\xC3\xA9"), "a\\x1b[2J\\x0d\\u009b\n\xC3\xA9");
  // A lone CSI, an overlong ESC, a surrogate, a cut character, and a right-to-left override.
  EXPECT_EQ(reports::printable("\x9B \xC0\x9B \xED\xA0\x80 \xE2\x80"),
            R"(\x9b \xc0\x9b \xed\xa0\x80 \xe2\x80)");
  EXPECT_EQ(reports::printable(std::string{'\xE2', '\x80', '\xAE'}), R"(\u202e)");
  EXPECT_EQ(reports::printable("std::abort\n  ::error::x ##[error]"),
            "std::abort\n  \\x3a:error::x \\x23#[error]");
}

TEST_F(Formats, NoBackendsWordsStartALineOfTheConsole) {
  Report report = sample_report();
  report.cut_short.clear();
  report.unmet_gates[0].backend = report.unmet_gates[0].message = hostile_text;
  report.rules[1].backend = report.findings[2].reason = hostile_text;
  Report before = report;
  before.findings.clear();
  const std::string text = reports::console_report(report, {"opconform", hostile_text}) +
                           reports::diff_text(reports::compare(before, report));
  EXPECT_THAT(text, AllOf(HasSubstr("# heading \\x01 \\xff end"), Not(HasSubstr("\n# heading")),
                          Not(HasSubstr("\x01")), Not(HasSubstr("\xFF"))));
}

TEST_F(Formats, OpsThatFailAlikeShareALineOfTheIndex) {
  Report report = sample_report();
  report.findings.clear();
  for (const std::string op : {"sqrt", "rsqrt", "log", "exp", "abs"})
    report.findings.push_back(testing::sample_finding(op + "-1", "mylib", op));
  report.findings[1].like = report.findings[2].like = "sqrt-1";
  report.findings[3].failure.kind = Kind::crash;
  report.findings[4].region.pop_back();
  EXPECT_THAT(
      reports::console_report(report, {"opconform"}),
      AllOf(HasSubstr("  like     sqrt-1\n"),
            HasSubstr("  sqrt-1  wrong_value  contains inf and elements >= 4; likewise rsqrt, log\n"
                      "  abs-1   wrong_value  contains inf\n"
                      "  exp-1   crash        contains inf and elements >= 4\n\n")));
  EXPECT_THAT(reports::markdown_report(report, {"opconform"}),
              HasSubstr("| `sqrt-1`, `rsqrt-1`, `log-1` | `mylib` | wrong_value |"));
}

TEST_F(Formats, APrintedCommandGivesEachWordBackUnchanged) {
  for (const std::string& word : {hostile_text, std::string("it's $(a) `b` * \\ ~"),
                                  std::string("'\\\x1b"
                                              "7 !! \n")}) {
    Report report = sample_report();
    report.backends[0].argument = word;
    const std::string command =
        reports::replay_command(report.findings[0], report, {"show", "-" + word});
    EXPECT_EQ(reports::one_line(command), command);
    EXPECT_EQ(execute({"bash", "-c", R"(show() { printf '%s|%s' "$2" "$4"; }; )" + command}).output,
              fmt::format("./-{0}/cases/sqrt-000001.json|{0}", word));
  }
}

TEST_F(Formats, OnlyAWholeRunCallsARuleStale) {
  EXPECT_THAT(rendered_summary(), Not(HasSubstr("Stale rule")));
  Report whole = sample_report();
  whole.cut_short.clear();
  publish(whole);
  EXPECT_THAT(rendered_summary(), AllOf(HasSubstr("Stale rule"), Not(HasSubstr("<img"))));
  EXPECT_THAT(use_page()["warnings"].get<std::string>(), HasSubstr("1 stale rule"));
}

TEST_F(Formats, MarkdownFitsAStepSummary) {
  Report report = sample_report();
  report.findings.resize(3000, report.findings[0]);
  const std::string text = reports::markdown_report(report, {"opconform", "out"});
  EXPECT_LE(text.size(), reports::most_markdown_bytes);
  EXPECT_THAT(text, HasSubstr("Left out for want of room"));
}

TEST_F(Formats, ThePageWorksInChromium) {
  const json seen = use_page();
  EXPECT_EQ(seen["errors"], json::array());
  EXPECT_EQ(seen["title"], "opconform: 2 new findings, 1 known, 1 unmet gate");
  EXPECT_EQ(seen["foreign_elements"], 0);
  EXPECT_EQ(seen["loaded"], 0);
  EXPECT_THAT(seen["header"].get<std::string>(), HasSubstr("seed 18446744073709551615"));
  EXPECT_THAT(seen["warnings"].get<std::string>(), HasSubstr("pad was not judged in float16"));
  EXPECT_EQ(seen["shades"], json({{"add", {"passed"}},
                                  {"exp", {"known"}},
                                  {"pad", json::array()},
                                  {"sqrt", {"new"}},
                                  {"uniform", {"new"}}}));
  EXPECT_THAT(seen["chosen_cell"].get<std::string>(),
              AllOf(HasSubstr("exp-000003"), HasSubstr("steppednever")));
  EXPECT_EQ(seen["filtered_ops"], json({"sqrt"}));
  EXPECT_EQ(seen["known_findings"], json({"exp-000003"}));
  EXPECT_EQ(seen["searched_findings"], json({"uniform-000002"}));
  EXPECT_THAT(seen["opened_findings"].get<std::string>(),
              AllOf(HasSubstr("and elements >= 4"), HasSubstr("failed 40 of 40 inside"),
                    HasSubstr("nan (0x7fc00000)"), HasSubstr("</script><img src=x")));
  EXPECT_EQ(seen["error_plots"], 6);
  EXPECT_EQ(seen["histogram_bars"].size(), 2);
  EXPECT_NEAR(seen["histogram_bars"][0].get<double>() / seen["histogram_bars"][1].get<double>(),
              1.5, 1e-3);
}

/// One backend, whose sqrt has a new finding, exp a known one, and add none.
Report baseline() {
  Report report = sample_report();
  report.backends.pop_back();
  report.coverage.resize(3);
  report.coverage[2].counts = {.passed = 100};
  report.findings.erase(report.findings.begin() + 1);
  report.cut_short.clear();
  return report;
}

std::string changes(const Report& before, const Report& after) {
  return reports::diff_text(reports::compare(before, after));
}

TEST(Diff, TellsNewFindingsFromFixedOnes) {
  Report fixed = baseline();
  fixed.findings.erase(fixed.findings.begin());
  fixed.coverage[0].counts = {.passed = 100};
  EXPECT_THAT(changes(baseline(), baseline()), "3 cells compared: no regression\n");
  EXPECT_THAT(changes(baseline(), fixed),
              AllOf(HasSubstr("Fixed\n  mylib  sqrt-000001"), HasSubstr("no regression")));
  EXPECT_THAT(changes(fixed, baseline()),
              AllOf(HasSubstr("NEW FINDINGS\n  mylib  sqrt-000001"), HasSubstr("1 regression")));
}

TEST(Diff, AFindingIsNotFixedByBecomingASymptomOfAnother) {
  Report after = baseline();
  after.findings[0].other_kinds = {
      std::exchange(after.findings[0].failure.kind, Kind::wrong_shape)};
  EXPECT_THAT(changes(baseline(), after), AllOf(HasSubstr("NEW FINDINGS"), Not(HasSubstr("Fixed")),
                                                Not(HasSubstr("Not seen"))));
}

TEST(Diff, AFindingIsNotFixedByNotLooking) {
  Report after = baseline();
  after.findings.erase(after.findings.begin());
  after.coverage[0].counts = {.passed = 5};
  after.seed = 1;
  EXPECT_THAT(changes(baseline(), after),
              HasSubstr("Not seen, and perhaps not fixed\n  mylib  sqrt"));
  after.coverage.erase(after.coverage.begin());
  EXPECT_THAT(changes(baseline(), after),
              AllOf(HasSubstr("Not seen"), HasSubstr("left out 1 cell"), Not(HasSubstr("Fixed"))));
}

TEST(Diff, FollowsACauseToAnotherCaseAndDtype) {
  Report before = baseline();
  before.coverage.push_back(sample_cell("mylib", "sqrt", DType::float16));
  Report after = before;
  after.findings[0].id = "sqrt-abcdef";
  after.findings[0].smallest.guard_start = true;
  EXPECT_THAT(changes(before, after), "4 cells compared: no regression\n");
  after.findings[0].seen_in.push_back(DType::float16);
  after.coverage[3].counts.failed = 3;
  EXPECT_THAT(changes(before, after), HasSubstr("SPREAD\n  mylib  sqrt  float16"));
}

TEST(Diff, OtherSeedsMayExplainAnOldFaultAnew) {
  Report after = baseline();
  after.findings[0].id = "sqrt-abcdef";
  after.findings[0].smallest.guard_start = true;
  after.findings[0].region.pop_back();
  EXPECT_THAT(changes(baseline(), after), HasSubstr("1 regression"));
  after.seed = 1;
  EXPECT_THAT(changes(baseline(), after),
              AllOf(HasSubstr("perhaps an old fault"), HasSubstr("no regression")));
  after.coverage[0].counts = {.passed = 20, .failed = 80};
  EXPECT_THAT(changes(baseline(), after), HasSubstr("1 regression"));
}

TEST(Diff, SeesSupportLostInWholeOrInPart) {
  Report after = baseline();
  Coverage& add = after.coverage[2];
  add.counts = {.passed = 97};
  add.count_unsupported("no broadcasting", 3);
  EXPECT_THAT(changes(baseline(), after), HasSubstr("no regression"));
  add.counts = {.passed = 50, .unsupported = 50};
  EXPECT_THAT(changes(baseline(), after), HasSubstr("LOST SUPPORT\n  mylib  add  int32"));
  add.counts = {.unsupported = 100};
  EXPECT_THAT(changes(baseline(), after),
              AllOf(HasSubstr("LOST SUPPORT"), HasSubstr("no broadcasting")));
  EXPECT_THAT(changes(after, baseline()),
              AllOf(HasSubstr("Gained support"), HasSubstr("no regression")));
}

TEST(Diff, OneLargerErrorCountsOnlyOnTheSameInputs) {
  Report after = baseline();
  after.coverage[2].accuracy.worst_ulps = 3;
  EXPECT_THAT(
      changes(baseline(), after),
      HasSubstr("LESS ACCURATE\n  mylib  add  int32: the worst error was 0.75 ULP, and is 3"));
  Report before = baseline();
  before.seed = 1;
  before.coverage[2].errors.cases_by_ulps[1] = 100;
  EXPECT_THAT(changes(before, after), HasSubstr("no regression"));
  after.coverage[2].errors.cases_by_ulps[4] = 100;
  EXPECT_THAT(changes(before, after), HasSubstr("LESS ACCURATE"));
}

TEST_F(Formats, DiffExitsWithItsVerdict) {
  const std::string backend = test_backend("planted");
  const std::vector<std::string> common{"--dtype", "float32", "--cases", "100", "--op"};
  const auto report = [&](const std::string& on, const std::string& op, const std::string& out) {
    std::vector<std::string> arguments = common;
    arguments.insert(arguments.end(), {op, "--out", out});
    return run(on, arguments).exit;
  };
  ASSERT_EQ(report(backend, "pad", "good"), 0);
  ASSERT_EQ(report(backend + ",bug=pad_wraps_once", "pad", "bad"), 1);
  ASSERT_EQ(report(backend, "exp", "other"), 0);
  EXPECT_EQ(opconform({"diff", "good", "bad"}).exit, 1);
  EXPECT_EQ(opconform({"diff", "bad", "good/report.json"}).exit, 0);
  EXPECT_EQ(opconform({"diff", "good", "other"}).exit, 4);
  EXPECT_EQ(opconform({"diff", "good", "absent"}).exit, 2);
}

}  // namespace
}  // namespace opconform::testing
