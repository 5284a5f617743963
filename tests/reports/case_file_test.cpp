#include "reports/case_file.hpp"

#include <gmock/gmock.h>

#include "framework/core/errors.hpp"
#include "framework/spec/case_source.hpp"
#include "framework/spec/normalize.hpp"
#include "reports/files.hpp"
#include "reports/known_file.hpp"
#include "tests/support/program.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using ::testing::AllOf;
using testing::catalog;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class CaseFile : public ::testing::Test {
 protected:
  static Case load(const std::string& path) {
    Case call = reports::read_case_file(path).call;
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
        // Replacing a file would make the system write it out each time.
        std::filesystem::remove(path);
        reports::write_file(path, reports::case_file_text(call));
        ASSERT_EQ(fingerprint(load(path)), fingerprint(call)) << reports::read_file(path);
      }
    }
  }
}

TEST_F(CaseFile, HoldsLongRepeatingDataInOneLine) {
  const Case call = parse(
      R"({"format": 1, "op": "assign", "inputs": [{"dtype": "int8", "shape": [100000], "cycle": [1, 2, 3]}]})");
  EXPECT_EQ(call.inputs[0]->tensor.number(99999), 1);
  workspace.write("again.json", reports::case_file_text(call));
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

TEST_F(CaseFile, ReadsWhatPythonNumPyAndPrintfWrite) {
  const auto with = [&](const std::string& dtype, const std::string& values) {
    return parse(R"({"format": 1, "op": "assign", "note": "NaN, ]", "inputs": [{"dtype": ")" +
                 dtype + R"(", "shape": [4], "values": )" + values + "}]}");
  };
  EXPECT_EQ(with("f32", "[NaN, Infinity, -Infinity, -0]"),
            with("f32", R"(["nan", "inf", "-inf", "-0.0"])"));
  EXPECT_EQ(with("f64", "[nan, +inf, -inf, -0.]"), with("f64", R"(["nan", "inf", "-inf", -0.0])"));
  EXPECT_EQ(with("f64", "[1., -.5, +2, 1.e-3, /* the end */ ]"),
            with("f64", "[1, -0.5, 2, 0.001]"));
  EXPECT_EQ(with("i64", "[9007199254740993.0, -9223372036854775807.0, -0, 1e3]"),
            with("i64", "[9007199254740993, -9223372036854775807, 0, 1000]"));
  EXPECT_EQ(with("u8", "[1, 2, 3, 4,],").note, "NaN, ]");
  for (const char* wrong : {"[1, 2, 3, 4,,]", "[,]", "[1, 2, 3, nana]", "[1, 2, 3, +-4]",
                            "[1, 2, 3, 04]", "[1, 2, 3, 1e999]", "[1, 2, 3, null]"})
    EXPECT_THROW(with("f32", wrong), InputError) << wrong;
}

TEST_F(CaseFile, KeepsTheCallsThatComeBeforeIt) {
  const std::string start =
      R"({"format": 1, "op": "empty", "after": [{"op": "exp"}, {"op": "abs", )";
  const auto [call, history] =
      reports::read_case_file(workspace.write("a.json", start + R"("times": 20}]})"));
  EXPECT_EQ(history, History({{{.op = "exp"}, 1}, {{.op = "abs"}, 20}}));
  EXPECT_EQ(
      reports::read_case_file(workspace.write("b.json", reports::case_file_text(call, history)))
          .history,
      history);
  EXPECT_THAT(complaint(start + R"("times": 0}]})"), HasSubstr("after[1].times: must be"));
  EXPECT_THAT(complaint(start + R"("times": 1e6}]})"), HasSubstr("a million calls"));
  EXPECT_THAT(complaint(start + R"("after": []}]})"), HasSubstr("unknown key 'after'"));
}

TEST_F(CaseFile, NamesTheFieldAndTheCause) {
  EXPECT_THAT(complaint("{"), HasSubstr("case.json: parse error at line 1"));
  EXPECT_THAT(complaint(R"({"format": 2, "op": "exp"})"),
              HasSubstr("format: this opconform reads format 1, not 2"));
  EXPECT_THAT(complaint(R"({"format": 1, "op": "exp", "input": []})"),
              HasSubstr("unknown key 'input'; did you mean 'inputs'?"));
  EXPECT_THAT(complaint(R"({"format": 1, "op": "exp", "op": "tanh"})"),
              HasSubstr(R"("op" is given twice)"));
  EXPECT_THAT(complaint("{\"op\": 1,\n\"\\u006fp\": 2}"), HasSubstr("line 2: the key"));
  EXPECT_THAT(complaint(R"({"format": 1, "op": "empty", "attrs": {"shape": [], "Shape": [1]}})"),
              HasSubstr("'shape' is given twice"));
  EXPECT_THAT(complaint(std::string("{}\0{}", 5)), HasSubstr("a NUL byte"));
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

TEST_F(CaseFile, IsRefusedQuicklyPastALimitUnderAMemoryCap) {
  const auto expect_refusal = [&](const std::string& file, const std::string& cause) {
    const testing::Outcome outcome = workspace.execute(
        {"sh", "-c", R"(ulimit -v 400000; ulimit -t 5; exec "$@")", "sh",
         testing::build_path("bin/opconform"), "replay", file, "--backend", "none"});
    EXPECT_EQ(outcome.exit, 2) << cause;
    EXPECT_THAT(outcome.output, AllOf(HasSubstr(file), HasSubstr(cause)));
  };
  const auto repeated = [](const std::string& part, int times) {
    std::string text;
    for (int i = 0; i < times; ++i) text += part;
    return text;
  };
  const auto with_inputs = [&](const std::string& shape, int count) {
    return workspace.write(
        "case.json",
        R"({"format": 1, "op": "concat", "inputs": [)" +
            repeated(R"({"dtype": "f32", "fill": 1, "shape": [)" + shape + "]},", count) + "]}");
  };
  expect_refusal(with_inputs(repeated("1,", 17), 1), "inputs[0].shape: the rank is past the limit");
  expect_refusal(with_inputs("65536, 65536, 65536, 65536", 1), "past the limit");
  expect_refusal(with_inputs("50000000", 1), "inputs[0].shape: it is past the limit");
  expect_refusal(with_inputs("5000000", 1000), "the file's tensors are past the limit");
  expect_refusal(workspace.write("deep.json", repeated("[", 5'000'000)), "nested deeper");
  expect_refusal(workspace.write("long.json", "[" + repeated("[],", 5'000'000)), "values that the");
  std::string keys = "{";
  for (int i = 0; i < 200'000; ++i) keys += "\"" + std::to_string(i) + "\": 0,";
  expect_refusal(workspace.write("keys.json", keys), "more keys than the limit");
  expect_refusal(workspace.write("many.json", "[" + repeated("{},", 500'000) + "]"), "an object");
  std::filesystem::resize_file(workspace.write("huge.json", "{"), uint64_t{1} << 32);
  expect_refusal("huge.json", "larger than the limit of 256 MiB");
  expect_refusal("/dev/zero", "does not fit in the memory");
}

class KnownFile : public ::testing::Test, protected testing::Workspace {
 protected:
  std::vector<KnownRule> parse(const std::string& text) const {
    return reports::read_known_file(write("known.json", text));
  }

  const std::string typed =
      "\xEF\xBB\xBF{\"format\": 1.0, \"rules\": [\r\n"
      R"({"backend": "*", "op": "Exp", "kind": ["WrongValue",], "reason": "old ]",)"
      R"( "when": {"dtype": ["F32", "half"], "values": [NaN, "Zero"], "rank": 2.0,},}, // ours ])"
      "\r\n],}";
};

TEST_F(KnownFile, ReadsWhatPeopleTypeAsACleanFile) {
  const KnownRule rule = parse(typed).at(0);
  EXPECT_EQ(rule.kinds, std::vector{Kind::wrong_value});
  EXPECT_THAT(rule.conditions[0].words, ElementsAre("float32", "float16"));
  EXPECT_THAT(rule.conditions[1].words, ElementsAre("nan", "zero"));
  EXPECT_THAT(rule.conditions[2].ranges, ElementsAre(Range{2, 2}));
}

TEST_F(KnownFile, TakesANewRuleAfterATrailingCommaAndKeepsItsText) {
  KnownRule added = parse(typed).at(0);
  added.op = "tanh";
  const auto only_the_owner =
      std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  std::filesystem::permissions(path("known.json"), only_the_owner);
  reports::add_known_rules(path("known.json"), {added});
  EXPECT_EQ(reports::read_known_file(path("known.json")).at(1).op, "tanh");
  EXPECT_THAT(reports::read_file(path("known.json")),
              ::testing::StartsWith(typed.substr(0, typed.rfind('\r'))));
  EXPECT_EQ(std::filesystem::status(path("known.json")).permissions(), only_the_owner);
}

}  // namespace
}  // namespace opconform
