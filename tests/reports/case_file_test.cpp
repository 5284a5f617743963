#include "reports/case_file.hpp"

#include <gmock/gmock.h>

#include "framework/core/errors.hpp"
#include "framework/spec/case_source.hpp"
#include "framework/spec/normalize.hpp"
#include "reports/files.hpp"
#include "reports/terminal_text.hpp"
#include "tests/support/program.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using testing::catalog;
using ::testing::HasSubstr;

class CaseFile : public ::testing::Test {
 protected:
  static Case load(const std::string& path) {
    Case call = reports::read_case_file(path);
    spec::normalize(catalog(), call);
    return call;
  }

  Case parse(const std::string& text) const { return load(workspace.write("case.json", text)); }

  std::string complaint(const std::string& text) const {
    try {
      parse(text);
    } catch (const InputError& error) {
      return error.what();
    }
    return "none";
  }

  std::string complaint_about_input(const std::string& input) const {
    return complaint(R"({"format": 1, "op": "assign", "inputs": [)" + input + "]}");
  }

  testing::Workspace workspace;
};

TEST_F(CaseFile, RoundTripsDrawnCasesBitForBit) {
  const std::string path = workspace.path("case.json");
  for (const spec::OpSpec* op : catalog().all()) {
    for (const DType dtype : op->dtypes) {
      const spec::CaseSource source(*op, {dtype,
                                          {Condition::parse("elements", "0..40")},
                                          {.strided = true},
                                          true,
                                          true,
                                          {{"opset", {"21", "x"}}}});
      for (int64_t number = 0; number < 12; ++number) {
        const Case call = source.numbered(4, number).value().drawn.call;
        reports::write_case_file(path, call);
        ASSERT_EQ(fingerprint(load(path)), fingerprint(call)) << reports::read_file(path);
      }
    }
  }
}

TEST_F(CaseFile, HoldsLongRepeatingDataInOneLine) {
  const Case call = parse(
      R"({"format": 1, "op": "assign", "inputs": [{"dtype": "int8", "shape": [100000], "cycle": [1, 2, 3]}]})");
  EXPECT_EQ(call.inputs[0]->tensor.number(99999), 1);
  reports::write_case_file(workspace.path("again.json"), call);
  EXPECT_LT(reports::read_file(workspace.path("again.json")).size(), 300);
  EXPECT_EQ(load(workspace.path("again.json")), call);
}

TEST_F(CaseFile, ReadsWhatPeopleTypeAsACleanFile) {
  const Case clean =
      parse(R"({"format": 1, "op": "reduce_sum", "attrs": {"keepdims": 0}, "inputs": [
      {"dtype": "float32", "shape": [2, 2], "values": [1, "nan", "-inf", "-0.0"]},
      {"dtype": "int64", "shape": [1], "values": [1]}]})");
  const Case typed = parse(
      "\xEF\xBB\xBF// a note\r\n"
      R"({"format": 1.0, "op": "ReduceSum", "attrs": {"KeepDims": false}, "inputs": [
      {"dtype": "F32", "shape": [2.0, 2], "values": [[1.0, "NaN"], ["-Infinity", -0.0]]},
      {"dtype": "Int64", "shape": [1], "fill": 1.0}, null]})");
  EXPECT_EQ(typed, clean);
}

TEST_F(CaseFile, NamesTheFieldAndTheCause) {
  EXPECT_THAT(complaint("{"), HasSubstr("case.json: parse error at line 1"));
  EXPECT_THAT(complaint(R"({"format": 2, "op": "exp"})"),
              HasSubstr("format: this opconform reads format 1, not 2"));
  EXPECT_THAT(complaint(R"({"format": 1, "op": "exp", "input": []})"),
              HasSubstr("unknown key 'input'; did you mean 'inputs'?"));
  EXPECT_THAT(complaint(R"({"format": 1, "op": "exp", "op": "tanh"})"),
              HasSubstr(R"("op" is given twice)"));
  EXPECT_THAT(complaint(R"({"format": 1, "op": "exp"})"),
              HasSubstr("inputs[0]: exp needs 'input'"));
  EXPECT_THAT(complaint(R"({"format": 1, "op": "empty", "attrs": {"shape": 3}})"),
              HasSubstr("attrs.shape: must be a list of integers"));
  EXPECT_THAT(complaint(std::string(100000, '[')), HasSubstr("nested deeper"));
  EXPECT_THAT(complaint_about_input(R"({"dtype": "int8", "shape": [2], "values": [1, 200]})"),
              HasSubstr("inputs[0].values: number 2 is 200, which is not a value of int8"));
  EXPECT_THAT(complaint_about_input(R"({"dtype": "float16", "shape": [], "values": [1e9]})"),
              HasSubstr("not a value of float16"));
  EXPECT_THAT(complaint_about_input(R"({"dtype": "int8", "shape": [3], "values": [1]})"),
              HasSubstr("has 3 elements, not 1"));
  EXPECT_THAT(complaint_about_input(R"({"dtype": "int8", "shape": [1, 2], "values": [[1], [2]]})"),
              HasSubstr("do not nest"));
  EXPECT_THAT(complaint_about_input(R"({"dtype": "int8", "shape": [4000000000, 4], "fill": 0})"),
              HasSubstr("past the limit"));
  EXPECT_THAT(
      complaint_about_input(R"({"dtype": "int8", "shape": [2, 2], "fill": 0, "strides": [1, 1]})"),
      HasSubstr("one place"));
  EXPECT_THAT(
      complaint_about_input(R"({"dtype": "int8", "shape": [2], "values": [1, 2], "strides": [0]})"),
      HasSubstr("must be equal"));
}

TEST_F(CaseFile, RefusesWhatWouldBeBlamedOnABackend) {
  const auto pad = [&](const std::string& shape, const std::string& pads) {
    return complaint(
        R"({"format": 1, "op": "pad", "inputs": [{"dtype": "int8", "fill": 0, "shape": )" + shape +
        R"(}, {"dtype": "int64", "shape": [4], )" + pads + "}]}");
  };
  EXPECT_THAT(pad("[0, 1]", R"("values": [0, 100000000000, 0, 0])"), HasSubstr("past the limits"));
  EXPECT_THAT(pad("[1, 1]", R"("fill": 0, "strides": [2])"), HasSubstr("only data has a layout"));
}

TEST(TerminalText, StaysText) {
  EXPECT_EQ(reports::printable("a\x1b[2J\r\xC2\x9B\n\xC3\xA9"), "a\\x1b[2J\\x0d\\u009b\n\xC3\xA9");
  const std::string word = "it's $(a) `b` *";
  EXPECT_EQ(
      testing::Workspace().execute({"sh", "-c", "printf %s " + reports::shell_word(word)}).output,
      word);
}

}  // namespace
}  // namespace opconform
