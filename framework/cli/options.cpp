// The one file that includes CLI11, which is slow to compile.
#include "framework/cli/options.hpp"

#include <CLI/CLI.hpp>

#include "framework/core/errors.hpp"

namespace opconform::cli {
namespace {

constexpr const char* examples = R"(Examples:
  opconform run --backend eigen --backend opencl
  opconform run --backend ./libmine.so --op 'reduce_*,matmul' --dtype float16 --cases 5000
  opconform run --backend kernels.py --op pad --where mode=reflect --where rank=4
  opconform replay out/cases/pad-3fa1c2.json --backend ./libmine.so
  opconform describe softmax

Exit codes: 0 no new finding; 1 a new finding; 2 bad usage, input or backend; 3 a fault of
opconform or of an op spec; 4 nothing was judged.)";

CLI::Option* add_repeatable(CLI::App& command, const char* name, std::vector<std::string>& values,
                            const char* type, const char* help) {
  return command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

void add_selection(CLI::App& command, Options& options) {
  add_repeatable(command, "--op", options.ops, "NAMES", "Ops, as comma-separated globs [all]")
      ->delimiter(',');
  add_repeatable(command, "--dtype", options.dtypes, "NAMES", "Dtypes, likewise [all]")
      ->delimiter(',');
  command.add_option("--cases", options.cases, "Cases for each backend, op and dtype [1000]")
      ->check(CLI::Range(int64_t{1}, int64_t{1'000'000'000}).description(""));
  command.add_option("--seed", options.seed, "A whole number, or 'random' [0]")->type_name("S");
  command.add_option("--jobs", options.jobs, "Workers at a time [one for each core]")
      ->check(CLI::Range(1, 1024).description(""));
}

void add_judging(CLI::App& command, Options& options) {
  add_repeatable(command, "--backend", options.backends, "B",
                 "A shipped backend, a shared library or a .py file, then any ,key=value")
      ->required();
  add_repeatable(command, "--known", options.known_files, "FILE",
                 "Findings that are shown but do not fail the run");
  add_repeatable(command, "--allow", options.allow, "NAMES",
                 "Leniencies, such as flush_subnormals or ulps:exp=4")
      ->delimiter(',');
  command.add_flag("--strict", options.strict,
                   "Judge overflowing formulas and the tails of activations too");
  command.add_option("--timeout", options.timeout, "Seconds until one call counts as a hang [20]")
      ->check(CLI::Range(0.001, 1e6).description(""));
}

}  // namespace

std::optional<Options> parse_options(int argc, char** argv) {
  Options options{.program = argv[0]};
  CLI::App app("Finds which tensor kernels are wrong, and the smallest input that shows it.",
               "opconform");
  app.set_version_flag("--version", "opconform " OPCONFORM_VERSION);
  app.footer(examples);
  app.require_subcommand(0, 1);

  CLI::App& run = *app.add_subcommand("run", "Draw cases, run them, judge, shrink and report");
  add_judging(run, options);
  add_selection(run, options);
  run.add_option("--where", options.where,
                 "Narrow what is drawn, such as rank=4 extent=30..34 mode=wrap")
      ->type_name("NAME=VALUES");
  run.add_flag("--exhaustive", options.exhaustive, "Give unary ops all 2^32 values of float32 too");
  run.add_option("--out", options.out, "Folder for report.json and failing cases [out]")
      ->type_name("DIR");

  CLI::App& replay = *app.add_subcommand("replay", "Judge saved cases");
  replay.add_option("CASE", options.case_files, "Case files, or folders of them")->required();
  add_judging(replay, options);
  replay.add_option("--out", options.out, "Folder for report.json [none is written]")
      ->type_name("DIR");
  replay.add_flag("--debug", options.debug, "Start the worker under gdb");

  CLI::App& list = *app.add_subcommand("list", "List the ops, or what a backend declares");
  add_repeatable(list, "--backend", options.backends, "B", "Show what this backend declares");
  add_repeatable(list, "--op", options.ops, "NAMES", "Ops, as comma-separated globs [all]")
      ->delimiter(',');

  app.add_subcommand("describe", "Show an op's inputs, rules, features and what passes")
      ->add_option("OP", options.ops, "Its name")
      ->required();

  add_selection(
      *app.add_subcommand("audit", "Check that op specs catch faulty versions of themselves"),
      options);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see --help");
  }
  if (app.get_subcommands().empty()) throw InputError("a command is needed\n\n" + app.help());
  options.command = app.get_subcommands()[0]->get_name();
  return options;
}

}  // namespace opconform::cli
