#include "framework/cli/command_line.hpp"

#include <malloc.h>

#include <csignal>
#include <filesystem>

#include "framework/cli/command.hpp"
#include "framework/cli/examples.hpp"
#include "framework/core/errors.hpp"
#include "reports/terminal_text.hpp"

namespace opconform::cli {
namespace {

struct Entry {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)();
  const char* examples;
};

/// In the order of the help.
constexpr std::array entries{
    Entry{"run", "Draw cases, run them, judge, shrink and report", run_command, examples::run},
    Entry{"replay", "Judge saved cases", replay_command, examples::replay},
    Entry{"merge", "Join the shards of one run into its report", merge_command, examples::merge},
    Entry{"accept", "Add a report's new findings to a file of known ones", accept_command,
          examples::accept},
    Entry{"diff", "Show what got worse or better between two reports", diff_command,
          examples::diff},
    Entry{"export", "Turn a case into a reproducer that needs no opconform", export_command,
          examples::exporting},
    Entry{"list", "List the ops, or what a backend declares", list_command, examples::list},
    Entry{"describe", "Show an op's inputs, rules, features and what passes", describe_command,
          examples::describe},
    Entry{"audit", "Check that op specs catch faulty versions of themselves", audit_command,
          examples::audit},
};

Exit dispatch(int argc, char** argv, spec::Catalog (*make_catalog)()) {
  std::vector<std::unique_ptr<Command>> commands;
  std::vector<CommandUsage> usages;
  usages.reserve(entries.size());
  for (const Entry& entry : entries) {
    Command* command = commands.emplace_back(entry.make()).get();
    usages.push_back({entry.name, entry.summary,
                      [command](Usage& usage) { command->declare(usage); }, entry.examples});
  }
  const std::optional<size_t> chosen = parse_command_line(argc, argv, usages);
  return chosen ? commands[*chosen]->run({argv[0], make_catalog()}) : Exit::clean;
}

int complain(Exit exit, const char* message) {
  std::fflush(stdout);
  // Further lines are indented, so that none from a path or a file can pose as a line of ours.
  std::string text;
  for (const char letter : std::string_view(message))
    text.append(1, letter).append(letter == '\n' ? 2 : 0, ' ');
  std::fprintf(stderr, "opconform: %s\n", reports::printable(text).c_str());
  return static_cast<int>(exit);
}

}  // namespace

int run_command_line(int argc, char** argv, spec::Catalog (*make_catalog)()) noexcept {
  // Otherwise each large tensor is mapped anew, and its page faults cost more than judging it.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  // Past `ulimit -f`, a write is to fail as it does on a full disk.
  std::signal(SIGXFSZ, [](int) {});
  try {
    const Exit exit = dispatch(argc, argv, make_catalog);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      return complain(exit == Exit::clean ? Exit::bad_input : exit, "cannot write standard output");
    return static_cast<int>(exit);
  } catch (const InputError& error) {
    return complain(Exit::bad_input, error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    return complain(Exit::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return complain(Exit::own_fault, "out of memory");
  } catch (const std::exception& error) {
    return complain(Exit::own_fault, error.what());
  }
}

}  // namespace opconform::cli
