// Good generators pass and faulty ones fail, through the program. scripts/soak-random runs these
// same tests in full, by setting OPCONFORM_SOAK_SEED.
#include <gmock/gmock.h>

#include <cstdlib>

#include "faults.hpp"
#include "framework/core/names.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using ::testing::HasSubstr;

const char* soak_seed() { return std::getenv("OPCONFORM_SOAK_SEED"); }

std::string backend_with(const std::string& option) {
  return test_backend("random") + "," + option;
}

Outcome run_ops(const Workspace& workspace, const std::string& option, std::string_view ops,
                std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.end(), {"--op", std::string(ops), "--jobs", "1", "--seed",
                                     soak_seed() != nullptr ? soak_seed() : "1"});
  return workspace.run(backend_with(option), std::move(arguments));
}

class GoodGenerator : public ::testing::TestWithParam<std::string> {};

TEST_P(GoodGenerator, Passes) {
  const Workspace workspace;
  // Case 166 is the first with over a million elements.
  const char* quick_cases = GetParam() == "philox" ? "170" : "110";
  const Outcome outcome =
      run_ops(workspace, "generator=" + GetParam(),
              GetParam() == "coarse" ? "uniform,normal" : random_backend::every_op,
              {"--cases", soak_seed() != nullptr ? "1000" : quick_cases});
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_EQ(outcome.report["summary"]["passed"], outcome.report["summary"]["cases"]);
}

INSTANTIATE_TEST_SUITE_P(Random, GoodGenerator,
                         ::testing::Values("mt19937", "philox", "xoshiro", "coarse"),
                         [](const auto& each) { return each.param; });

struct Planted {
  random_backend::Fault fault;
  std::string op;
};

std::ostream& operator<<(std::ostream& out, const Planted& planted) {
  return out << planted.fault.name << " in " << planted.op;
}

std::vector<Planted> planted_faults() {
  std::vector<Planted> all;
  for (const random_backend::Fault& fault : random_backend::faults) {
    for (const std::string& op : split(fault.ops, ',')) {
      if (soak_seed() != nullptr || op == fault.quick_op) all.push_back({fault, op});
    }
  }
  return all;
}

class FaultyGenerator : public ::testing::TestWithParam<Planted> {};

TEST_P(FaultyGenerator, IsFoundAndReplays) {
  const auto& [fault, op] = GetParam();
  const Workspace workspace;
  const std::string option = "fault=" + std::string(fault.name);
  // One cell of the default run, whose cases do not depend on the others.
  const std::string dtype = op == "randint"                       ? "int64"
                            : fault.name == "doubles_from_floats" ? "float64"
                                                                  : "float32";
  const Outcome outcome = run_ops(workspace, option, op, {"--dtype", dtype});
  EXPECT_EQ(outcome.exit, 1);
  const auto findings = outcome.findings(op, std::string(fault.kind));
  ASSERT_FALSE(findings.empty()) << outcome.output;
  const Outcome replayed = workspace.replay(workspace.case_file(findings[0]), backend_with(option));
  EXPECT_EQ(replayed.exit, 1) << outcome.output;
}

TEST(RandomReport, KeepsNoCaseThatFailedByLuck) {
  // Among the first cases of these seeds is an unseeded one of a few elements that repeats a value.
  for (const char* seed : {"4", "10"}) {
    const Outcome outcome = Workspace().run(
        backend_with("fault=8_bits"),
        {"--op", "uniform", "--dtype", "float32", "--cases", "160", "--seed", seed});
    ASSERT_FALSE(outcome.findings().empty());
    for (const nlohmann::json& finding : outcome.findings()) {
      EXPECT_EQ(finding["shrink"]["confirmed"], true) << outcome.output;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Random, FaultyGenerator, ::testing::ValuesIn(planted_faults()),
                         [](const auto& each) {
                           std::string name =
                               each.param.op + "_" + std::string(each.param.fault.name);
                           std::ranges::replace(name, '.', '_');
                           return name;
                         });

Outcome replay_case(const std::string& option, const std::string& text,
                    std::vector<std::string> arguments = {}) {
  const Workspace workspace;
  return workspace.replay(workspace.write("case.json", text), backend_with(option),
                          std::move(arguments));
}

std::string paddles_uniform(const std::string& dtype) {
  return R"({"format": 1, "op": "RandomUniform", "inputs": [],
    "attrs": {"shape": [1000, 784], "low": -5, "high": 10, "seed": 1, "dtype": ")" +
         dtype + "\"}}";
}

TEST(RandomReport, NamesTheTestAndHoldsTheHistogram) {
  const Outcome outcome = replay_case("fault=tilt_3_percent", paddles_uniform("float32"));
  const nlohmann::json finding = outcome.findings("uniform", "distribution").at(0);
  EXPECT_THAT(finding["message"].get<std::string>(), HasSubstr("fresh seeds"));
  const nlohmann::json& histogram = finding["histogram"];
  EXPECT_EQ(histogram["edges"].front(), -5);
  EXPECT_EQ(histogram["edges"].back(), 10);
  EXPECT_LT(histogram["counts"].front(), histogram["expected"].front());
  EXPECT_GT(histogram["counts"].back(), histogram["expected"].back());
}

TEST(RandomReport, NamesTheAllowanceForAClosedUpperBound) {
  const std::string text = paddles_uniform("float16");
  const Outcome outcome = replay_case("fault=closed_upper_bound", text);
  EXPECT_EQ(outcome.findings("uniform", "inaccurate").at(0)["allowance"], "closed_upper_bound");
  EXPECT_EQ(replay_case("fault=closed_upper_bound", text, {"--allow", "closed_upper_bound"}).exit,
            0);
}

TEST(RandomOps, GoodGeneratorsPassOnAwkwardParameters) {
  for (const char* generator : {"mt19937", "philox", "xoshiro", "coarse"}) {
    const Workspace workspace;
    std::vector<std::string> arguments{"replay", "--backend",
                                       backend_with(std::string("generator=") + generator), "--out",
                                       workspace.path("out")};
    for (const char* dtype : {"float16", "bfloat16", "float32", "float64"}) {
      // Bounds that the dtype lacks, ranges within one step of it, and scales that vanish.
      for (const auto& [op, attributes] : std::vector<std::pair<std::string, nlohmann::json>>{
               {"uniform", {{"low", 0.1}, {"high", 0.3}}},
               {"uniform", {{"low", -0.7}, {"high", 0.7}}},
               {"uniform", {{"low", 1000}, {"high", 1000.001}}},
               {"uniform", {{"low", 0}, {"high", 1e-6}}},
               {"normal", {{"mean", 0.1}, {"scale", 0.001}}},
               {"normal", {{"mean", 0}, {"scale", 1e-6}}},
               {"normal", {{"mean", 1}, {"scale", 1e-18}}}}) {
        nlohmann::json call{
            {"format", 1}, {"op", op}, {"attrs", attributes}, {"inputs", nlohmann::json::array()}};
        call["attrs"].update({{"shape", {50'000}}, {"seed", 1}, {"dtype", dtype}});
        arguments.push_back(
            workspace.write(std::to_string(arguments.size()) + ".json", call.dump()));
      }
    }
    const Outcome outcome = workspace.opconform(arguments);
    EXPECT_EQ(outcome.exit, 0) << outcome.output;
  }
}

TEST(RandomOps, AuditFindsNoSurvivor) {
  const Outcome outcome =
      Workspace().opconform({"audit", "--op", std::string(random_backend::every_op), "--dtype",
                             "float32,int64", "--cases", "160"});
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
}

TEST(RandomOps, WhereNarrowsTheirParameters) {
  const Workspace workspace;
  for (const auto& [op, condition] :
       std::vector<std::pair<std::string, std::string>>{{"uniform", "low=-5"},
                                                        {"uniform", "seed=omitted"},
                                                        {"normal", "seed=7"},
                                                        {"normal", "scale=2..3"},
                                                        {"randint", "high=7"},
                                                        {"bernoulli", "values=0.2..0.4"},
                                                        {"multinomial", "sample_size=3"},
                                                        {"dropout", "ratio=0.25"},
                                                        {"dropout", "mask=1"}}) {
    const Outcome outcome =
        run_ops(workspace, "generator=xoshiro", op, {"--cases", "20", "--where", condition});
    EXPECT_EQ(outcome.exit, 0) << outcome.output;
    for (const nlohmann::json& cell : outcome.report["coverage"])
      EXPECT_EQ(cell["passed"], 20) << condition;
  }
}

}  // namespace
}  // namespace opconform::testing
