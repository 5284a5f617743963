// The one file that includes CLI11.
#include "framework/cli/usage.hpp"

#include <CLI/CLI.hpp>
#include <filesystem>

#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"

namespace opconform::cli {
namespace {

constexpr const char* first_steps = R"(
  opconform list
  opconform describe softmax
  opconform run --backend ./libmylib.so
  opconform run --help)";

constexpr const char* exit_codes =
    R"(Exit codes: 0 no new finding; 1 a new finding, or a stale rule under --fail-on-stale; 2 bad usage,
input or backend; 3 a fault of opconform or of an op spec; 4 nothing was judged, or less than a
gate asks for.)";

/// A user's runner has a name of its own.
std::string footer(const std::string& examples, const std::string& program) {
  return "Examples:" +
         CLI::detail::find_and_replace(examples, "\n  opconform ", "\n  " + program + " ") +
         "\n\n" + exit_codes;
}

/// CLI11 would tell first of what a mistyped word has left missing.
void reject_mistyped_word(const CLI::App& app) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const CLI::App& command = chosen.empty() ? app : *chosen[0];
  for (const std::string& word : command.remaining()) {
    std::vector<std::string> known;
    if (word.starts_with('-')) {
      for (const CLI::Option* option : command.get_options()) {
        for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
      }
      reject_name("option", word.substr(0, word.find('=')), known);
    } else if (chosen.empty()) {
      for (const CLI::App* each : app.get_subcommands({})) known.push_back(each->get_name());
      reject_name("command", word, known);
    }
  }
}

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
  const std::string program = std::filesystem::path(argv[0]).filename();
  CLI::App app("Finds which tensor kernels are wrong, and the smallest input that shows it.",
               program);
  app.set_version_flag("--version", "opconform " OPCONFORM_VERSION);
  app.footer(footer(first_steps, program));
  app.require_subcommand(0, 1);
  for (const CommandUsage& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
    subcommand->footer(footer(command.examples, program));
    Usage usage(*subcommand);
    command.declare(usage);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    reject_mistyped_word(app);
    throw InputError(std::string(error.what()) + "; see --help");
  }
  if (app.get_subcommands().empty()) throw InputError("a command is needed\n\n" + app.help());
  const std::string& chosen = app.get_subcommands()[0]->get_name();
  return std::ranges::find(commands, chosen, &CommandUsage::name) - commands.begin();
}

}  // namespace opconform::cli
