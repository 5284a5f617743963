#include "framework/gtest/register_tests.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cctype>

#include "framework/cli/installation.hpp"
#include "framework/cli/options.hpp"
#include "framework/core/errors.hpp"
#include "framework/engine/run.hpp"
#include "ops/builtin.hpp"
#include "reports/report_file.hpp"
#include "reports/terminal_text.hpp"
#include "reports/wording.hpp"

namespace opconform::gtest {
namespace {

/// What the tests of one backend share.
struct Suite {
  const spec::Catalog& catalog;
  engine::Selection selection;
  engine::Policy policy;
  engine::Backends backends;
  std::filesystem::path out;
};

class FunctionTest : public ::testing::Test {
 public:
  explicit FunctionTest(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

 private:
  std::function<void()> body_;
};

void add_test(const std::string& suite, const std::string& test,
              const std::function<void()>& body) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): GoogleTest owns the factory.
  ::testing::RegisterTest(suite.c_str(), test.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [body]() -> ::testing::Test* { return new FunctionTest(body); });
}

/// Any other letter could mean something in a filter or a path.
std::string plain_name(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return text;
}

Suite read_suite(std::vector<std::string> words, const spec::Catalog& catalog) {
  cli::BackendOptions backend;
  cli::SelectionOptions selection;
  cli::PolicyOptions policy;
  std::string out = "out";
  const auto declare = [&](cli::Usage& usage) {
    backend.declare(usage);
    selection.declare(usage);
    usage.words("--where", selection.where, "NAME=VALUES", "Narrow what is drawn");
    usage.flag("--exhaustive", selection.exhaustive, "Give unary ops every float32 too");
    policy.declare(usage);
    usage.text("--out", out, "DIR", "Folder for the reports of tests that fail [out]");
  };
  words.insert(words.begin(), {"opconform", "run"});
  std::vector<char*> arguments;
  arguments.reserve(words.size());
  for (std::string& word : words) arguments.push_back(word.data());
  const cli::CommandUsage usage{"run", "Register tests", declare};
  cli::parse_command_line(static_cast<int>(arguments.size()), arguments.data(), {&usage, 1});
  if (backend.backends.size() != 1)
    throw InputError("register_tests takes one --backend; call it once for each");
  if (policy.read().gates != Gates())
    throw InputError("gates are of a whole run, and each test is a run of its own");
  return {catalog, selection.read(catalog), policy.read(), backend.load(catalog), out};
}

/// A run lets a condition pass by the ops that lack its feature, but not by all of its ops.
engine::Selection narrowed_to(const engine::Cell& cell, engine::Selection selection) {
  selection.ops = {cell.spec.name};
  selection.dtypes = {std::string(name(cell.dtype))};
  selection.exhaustive =
      selection.exhaustive && cell.dtype == DType::float32 && cell.source->sweep_cases() > 0;
  selection.where = cell.source->domain().where;
  return selection;
}

void run_cell(const Suite& suite, const engine::Selection& selection, const std::string& folder) {
  const Report report =
      engine::run(suite.catalog, suite.backends, selection, suite.policy, [](const auto&) {});
  const reports::ConsoleContext context{cli::program_file(),
                                        std::filesystem::absolute(suite.out / folder)};
  const reports::CellResult result = reports::result_of(report.coverage.at(0), report, context);
  const std::string text = reports::printable(result.message + "\n" + result.details);
  ::testing::Test::RecordProperty("cases", fmt::to_string(report.summary().cases()));
  if (result.state == reports::CellResult::State::skipped) GTEST_SKIP() << text;
  if (result.state == reports::CellResult::State::failed) {
    ADD_FAILURE() << text;
  } else if (!result.details.empty()) {
    fmt::print("{}", text);
  }
  // The findings of an earlier run must not outlast their fix.
  if (!report.findings.empty() || exists(*context.folder))
    reports::write_report(report, *context.folder);
}

void register_cells(const std::shared_ptr<const Suite>& suite) {
  engine::check_policy(suite->catalog, suite->backends, suite->policy);
  const engine::Plan plan =
      engine::make_plan(suite->catalog, suite->backends, suite->selection, suite->policy);
  if (plan.blocks.empty()) throw InputError("the backend declares none of these ops and dtypes");
  for (const engine::Cell& cell : plan.cells) {
    if (cell.support == nullptr) continue;
    const std::string group =
        plain_name(cell.backend.summary().name) + "/" + plain_name(cell.spec.name);
    const std::string dtype(name(cell.dtype));
    add_test(
        group, dtype,
        [suite, selection = narrowed_to(cell, suite->selection),
         folder = fmt::format("{}/{}", group, dtype)] { run_cell(*suite, selection, folder); });
  }
}

}  // namespace

const spec::Catalog& builtin_ops() {
  static const spec::Catalog catalog = ops::builtin_catalog();
  return catalog;
}

void register_tests(const std::vector<std::string>& options, const spec::Catalog& catalog,
                    const std::string& program) {
  cli::find_installation_of(program);
  try {
    register_cells(std::make_shared<const Suite>(read_suite(options, catalog)));
  } catch (const InputError& error) {
    // Thrown, it would take the program's other tests with it, and break their discovery.
    static int mistakes = 0;
    add_test("opconform", fmt::format("setup{}", ++mistakes),
             [text = reports::printable(error.what())] { FAIL() << text; });
  }
}

}  // namespace opconform::gtest
