#include "reports/report_reader.hpp"

#include <gmock/gmock.h>

#include "framework/core/errors.hpp"
#include "reports/files.hpp"
#include "reports/report_file.hpp"
#include "tests/reports/sample_report.hpp"
#include "tests/support/program.hpp"

namespace opconform::reports {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

class ReportReader : public ::testing::Test {
 protected:
  json written(const Report& report) const {
    write_report(report, workspace.path("out"));
    return json::parse(read_file(workspace.path("out/report.json")));
  }

  /// The complaint about the sample, once the value at `place` has been replaced.
  std::string complaint(const std::string& place, const json& value) const {
    json spoilt = written(testing::sample_report());
    spoilt[json::json_pointer(place)] = value;
    try {
      read_report(workspace.write("spoilt.json", spoilt.dump()));
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  testing::Workspace workspace;
};

TEST_F(ReportReader, GivesBackAllThatWasWritten) {
  Report report = testing::sample_report();
  report.shard = {2, 3};
  report.ungrouped = {report.findings[0]};
  const json first = written(report);
  const Report read = read_report(workspace.path("out"));
  EXPECT_EQ(json::diff(first, written(read)), json::array());
  EXPECT_EQ(read.seed, UINT64_MAX);
  EXPECT_EQ(read.findings[0].smallest, report.findings[0].smallest);
  EXPECT_EQ(read.findings[0].region, report.findings[0].region);
  EXPECT_EQ(read.gates, report.gates);
}

TEST_F(ReportReader, OpensAReportOfTheFirstReleaseWhole) {
  const std::string path = testing::source_path("tests/reports/earlier/report.json");
  const Report report = read_report(path);
  EXPECT_EQ(report.new_findings(), 3);
  EXPECT_EQ(report.findings[0].call, "reduce_max(float32[0] [])");
  const json again = written(report).flatten();
  const json earlier = json::parse(read_file(path)).flatten();
  for (const auto& [place, value] : earlier.items()) {
    ASSERT_TRUE(again.contains(place)) << place;
    if (place.ends_with("unjudged_share")) {
      EXPECT_NEAR(again[place], value, 1e-12);
    } else {
      EXPECT_EQ(again[place], value) << place;
    }
  }
}

TEST_F(ReportReader, PassesOverKeysOfLaterReleases) {
  EXPECT_EQ(complaint("/findings/0/novelty", 1), "");
}

TEST_F(ReportReader, NamesThePlaceOfAFault) {
  EXPECT_THAT(complaint("/format", 2), HasSubstr("reads format 1, not 2"));
  EXPECT_THAT(complaint("/coverage", nullptr), HasSubstr("not a report"));
  EXPECT_THAT(complaint("/coverage/1/passed", -1), HasSubstr("coverage[1].passed: must be"));
  EXPECT_THAT(complaint("/findings/0/kind", "crush"), HasSubstr("findings[0].kind"));
  EXPECT_THAT(complaint("/findings/0/backend", "other"), HasSubstr("'other' is not one of"));
  EXPECT_THAT(complaint("/findings/0/id", "../x"), HasSubstr("findings[0].id: must be a plain"));
  EXPECT_THAT(complaint("/findings/1/histogram/expected", {1}), HasSubstr("for each bin"));
  EXPECT_THAT(complaint("/shard/index", 2), HasSubstr("shard.index"));
}

}  // namespace
}  // namespace opconform::reports
