// The one file that includes CLI11.
#include "framework/cli/usage.hpp"

#include <CLI/CLI.hpp>

#include "framework/core/errors.hpp"

namespace opconform::cli {
namespace {

constexpr const char* examples = R"(Examples:
  opconform run --backend eigen --backend opencl
  opconform run --backend ./libmine.so --op 'reduce_*,matmul' --dtype float16 --cases 5000
  opconform run --backend kernels.py --op pad --where mode=reflect --where rank=4
  opconform replay out/cases/pad-3fa1c2.json --backend ./libmine.so
  opconform accept out --known known.json
  opconform export out/cases/pad-3fa1c2.json --backend torch
  opconform diff yesterday out
  opconform describe softmax

Exit codes: 0 no new finding; 1 a new finding, or a stale rule under --fail-on-stale; 2 bad usage,
input or backend; 3 a fault of opconform or of an op spec; 4 nothing was judged, or less than a
gate asks for.)";

}  // namespace

void Usage::flag(const char* name, bool& value, const char* help) {
  command_.add_flag(name, value, help);
}

void Usage::text(const char* name, std::string& value, const char* type, const char* help) {
  command_.add_option(name, value, help)->type_name(type);
}

void Usage::text(const char* name, std::optional<std::string>& value, const char* type,
                 const char* help) {
  command_.add_option(name, value, help)->type_name(type);
}

void Usage::integer(const char* name, int64_t& value, int64_t low, int64_t high, const char* help) {
  command_.add_option(name, value, help)->check(CLI::Range(low, high).description(""));
}

void Usage::real(const char* name, double& value, double low, double high, const char* help) {
  command_.add_option(name, value, help)->check(CLI::Range(low, high).description(""));
}

void Usage::repeatable(const char* name, std::vector<std::string>& values, const char* type,
                       const char* help) {
  command_.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

void Usage::names(const char* name, std::vector<std::string>& values, const char* help) {
  repeatable(name, values, "NAMES", help);
  command_.get_option(name)->delimiter(',');
}

void Usage::words(const char* name, std::vector<std::string>& values, const char* type,
                  const char* help) {
  command_.add_option(name, values, help)->type_name(type);
}

void Usage::require(const char* name) { command_.get_option(name)->required(); }

void Usage::make_optional(const char* name) { command_.get_option(name)->required(false); }

std::optional<size_t> parse_command_line(int argc, char** argv,
                                         std::span<const CommandUsage> commands) {
  CLI::App app("Finds which tensor kernels are wrong, and the smallest input that shows it.",
               "opconform");
  app.set_version_flag("--version", "opconform " OPCONFORM_VERSION);
  app.footer(examples);
  app.require_subcommand(0, 1);
  for (const CommandUsage& command : commands) {
    Usage usage(*app.add_subcommand(command.name, command.summary));
    command.declare(usage);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see --help");
  }
  if (app.get_subcommands().empty()) throw InputError("a command is needed\n\n" + app.help());
  const std::string& chosen = app.get_subcommands()[0]->get_name();
  return std::ranges::find(commands, chosen, &CommandUsage::name) - commands.begin();
}

}  // namespace opconform::cli
