#include "framework/cli/command_line.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <sched.h>

#include <random>

#include "framework/cli/backend_argument.hpp"
#include "framework/cli/catalog_text.hpp"
#include "framework/cli/options.hpp"
#include "framework/cli/progress_display.hpp"
#include "framework/cli/saved_cases.hpp"
#include "framework/core/errors.hpp"
#include "framework/core/text.hpp"
#include "framework/engine/audit/audit.hpp"
#include "framework/engine/replay.hpp"
#include "reports/audit_text.hpp"
#include "reports/console.hpp"
#include "reports/files.hpp"
#include "reports/known_file.hpp"
#include "reports/report_file.hpp"
#include "reports/terminal_text.hpp"

namespace opconform::cli {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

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

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

engine::Selection read_selection(const Options& options, const spec::Catalog& catalog) {
  engine::Selection selection{options.ops,
                              options.dtypes,
                              read_where(options.where),
                              options.cases,
                              read_seed(options.seed),
                              options.exhaustive,
                              options.jobs > 0 ? options.jobs : usable_cores()};
  // A mistyped name is told at once, not after the backends have loaded.
  selection.pairs(catalog);
  return selection;
}

engine::Policy read_policy(const Options& options) {
  engine::Policy policy{options.allow, options.strict};
  for (const std::string& file : options.known_files) {
    std::ranges::move(reports::read_known_file(file), std::back_inserter(policy.known));
  }
  return policy;
}

engine::Backends load_backends(const Options& options, const spec::Catalog& catalog) {
  std::vector<engine::Launch> launches;
  launches.reserve(options.backends.size());
  for (const std::string& argument : options.backends)
    launches.push_back(resolve_backend(argument, options.debug));
  return engine::load_backends(launches, catalog, engine::Seconds(options.timeout));
}

Exit publish(const Report& report, const Options& options, Clock::time_point started) {
  const engine::Seconds elapsed = Clock::now() - started;
  // Printed first, so that a full disk does not take the findings with it.
  fmt::print("{}",
             reports::console_report(report, {options.program, options.out, elapsed.count()}));
  if (options.out) reports::write_report(report, *options.out);
  if (report.new_findings() > 0) return Exit::new_finding;
  return report.summary().cases() == 0 ? Exit::nothing_judged : Exit::clean;
}

Exit run(Options options, const spec::Catalog& catalog) {
  const auto started = Clock::now();
  const engine::Selection selection = read_selection(options, catalog);
  const engine::Policy policy = read_policy(options);
  const engine::Backends backends = load_backends(options, catalog);
  if (!options.out) options.out = "out";
  reports::prepare_folder(*options.out);
  const Report report = [&] {
    ProgressDisplay display;
    return engine::run(catalog, backends, selection, policy,
                       [&](const auto& progress) { display.show(progress); });
  }();
  return publish(report, options, started);
}

Exit replay(const Options& options, const spec::Catalog& catalog) {
  const auto started = Clock::now();
  const std::vector<engine::SavedCase> cases = read_saved_cases(options.case_files, catalog);
  const engine::Policy policy = read_policy(options);
  return publish(engine::replay(catalog, load_backends(options, catalog), cases, policy), options,
                 started);
}

Exit audit(const Options& options, const spec::Catalog& catalog) {
  const std::vector<AuditedCell> cells = engine::audit(catalog, read_selection(options, catalog));
  fmt::print("{}", reports::audit_text(cells));
  if (cells.empty()) return Exit::nothing_judged;
  return count_survivors(cells) > 0 ? Exit::new_finding : Exit::clean;
}

Exit dispatch(const Options& options, const spec::Catalog& catalog) {
  if (options.command == "run") return run(options, catalog);
  if (options.command == "replay") return replay(options, catalog);
  if (options.command == "audit") return audit(options, catalog);
  const auto specs = catalog.select(options.ops);
  if (options.command == "describe") {
    for (const spec::OpSpec* spec : specs)
      fmt::print("{}{}", spec == specs[0] ? "" : "\n", describe_op(*spec));
  } else if (options.backends.empty()) {
    fmt::print("{}", list_ops(specs));
  }
  for (const auto& backend : load_backends(options, catalog))
    fmt::print("{}", list_support(*backend, specs));
  return Exit::clean;
}

int complain(Exit exit, const char* message) {
  std::fflush(stdout);
  std::fprintf(stderr, "opconform: %s\n", reports::printable(message).c_str());
  return static_cast<int>(exit);
}

}  // namespace

int run_command_line(int argc, char** argv, spec::Catalog (*make_catalog)()) noexcept {
  // Otherwise each large tensor is mapped anew, and its page faults cost more than judging it.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  try {
    const std::optional<Options> options = parse_options(argc, argv);
    return static_cast<int>(options ? dispatch(*options, make_catalog()) : Exit::clean);
  } catch (const InputError& error) {
    return complain(Exit::bad_input, error.what());
  } catch (const fs::filesystem_error& error) {
    return complain(Exit::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return complain(Exit::own_fault, "out of memory");
  } catch (const std::exception& error) {
    return complain(Exit::own_fault, error.what());
  }
}

}  // namespace opconform::cli
