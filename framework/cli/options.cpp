#include "framework/cli/options.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <random>

#include "framework/cli/backend_argument.hpp"
#include "framework/cli/installation.hpp"
#include "framework/core/errors.hpp"
#include "framework/core/text.hpp"
#include "reports/known_file.hpp"

namespace opconform::cli {
namespace {

uint64_t read_seed(const std::string& text) {
  if (text == "random") {
    const uint64_t seed = std::random_device()();
    fmt::print("seed {}\n", seed);
    std::fflush(stdout);
    return seed;
  }
  const auto number = parse_number(text);
  if (!number || !(*number >= 0 && *number < 0x1p64L) || *number != std::trunc(*number)) {
    throw InputError(
        fmt::format("--seed takes a whole number from 0, or 'random', not '{}'", text));
  }
  return static_cast<uint64_t>(*number);
}

Conditions read_where(const std::vector<std::string>& texts) {
  Conditions conditions;
  for (const std::string& text : texts) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos)
      throw InputError(fmt::format("--where takes NAME=VALUES, not '{}'", text));
    const std::string feature = text.substr(0, equals);
    if (find_condition(conditions, feature) != nullptr) {
      throw InputError(fmt::format("--where names {} twice; list its values with commas", feature));
    }
    conditions.push_back(Condition::parse(feature, text.substr(equals + 1)));
  }
  return conditions;
}

std::string find_known_file(const std::string& given) {
  if (is_path(given) || std::filesystem::is_regular_file(given)) return given;
  return shipped_file("known", given, "file of known findings");
}

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

void SelectionOptions::declare(Usage& usage) {
  usage.names("--op", ops, "Ops, as comma-separated globs [all]");
  usage.names("--dtype", dtypes, "Dtypes, likewise [all]");
  usage.integer("--cases", cases, 1, 1'000'000'000, "Cases for each backend, op and dtype [1000]");
  usage.text("--seed", seed, "S", "A whole number, or 'random' [0]");
  usage.integer("--jobs", jobs, 1, 1024, "Workers at a time [one for each core]");
}

engine::Selection SelectionOptions::read(const spec::Catalog& catalog) const {
  engine::Selection selection{ops,
                              dtypes,
                              read_where(where),
                              cases,
                              read_seed(seed),
                              exhaustive,
                              jobs > 0 ? static_cast<int>(jobs) : usable_cores()};
  // A mistyped name is told at once, not after the backends have loaded.
  selection.pairs(catalog);
  return selection;
}

void BackendOptions::declare(Usage& usage) {
  usage.repeatable("--backend", backends, "B",
                   "A shipped backend, a shared library or a .py file, then any ,key=value");
  usage.require("--backend");
  usage.text("--launcher", launcher, "COMMAND",
             "Start workers through it, such as valgrind or 'ssh HOST'");
  usage.real("--timeout", timeout, 0.001, 1e6, "Seconds until one call counts as a hang [20]");
  usage.real("--load-timeout", load_timeout, 0.001, 1e6,
             "Seconds that a backend may take to load [60, or --timeout if longer]");
  usage.integer("--memory-limit", memory_limit, 1, int64_t{1} << 30,
                "MiB past which a worker counts as crashed [3/4 of the memory]");
}

engine::Backends BackendOptions::load(const spec::Catalog& catalog) const {
  std::vector<engine::Launch> launches;
  launches.reserve(backends.size());
  for (std::string argument : backends) {
    // As part of the argument, these reach the replay command of a finding.
    if (memory_limit > 0)
      argument = with_option(argument, "memory_limit", fmt::to_string(memory_limit));
    if (launcher) argument = with_launcher(argument, *launcher);
    engine::Launch& launch = launches.emplace_back(resolve_backend(argument, debug));
    launch.load_timeout = load_timeout > 0
                              ? engine::Seconds(load_timeout)
                              : std::max(launch.load_timeout, engine::Seconds(timeout));
  }
  return engine::load_backends(launches, catalog, engine::Seconds(timeout));
}

void PolicyOptions::declare(Usage& usage) {
  usage.repeatable("--known", known_files, "FILE",
                   "Findings that do not fail the run; or a backend's name, for its shipped ones");
  usage.names("--allow", allow, "Leniencies, such as flush_subnormals or ulps:exp=4");
  usage.flag("--strict", strict, "Judge overflowing formulas and the tails of activations too");
  usage.integer("--min-cases", min_cases, 0, INT64_MAX,
                "Fail unless each backend has this many cases judged");
  usage.repeatable("--require", required_files, "FILE",
                   "Fail unless each op and dtype of this table is judged");
}

engine::Policy PolicyOptions::read() const {
  engine::Policy policy{allow, strict};
  for (const std::string& file : known_files)
    std::ranges::move(reports::read_known_file(find_known_file(file)),
                      std::back_inserter(policy.known));
  policy.gates.min_cases = min_cases;
  for (const std::string& file : required_files)
    std::ranges::move(reports::read_required_file(file), std::back_inserter(policy.gates.required));
  return policy;
}

}  // namespace opconform::cli
