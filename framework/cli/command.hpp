// A subcommand is one file in commands/, a declaration here, a row in command_line.cpp, and
// its lines in examples.hpp.
#pragma once

#include <chrono>
#include <memory>

#include "framework/cli/usage.hpp"

namespace opconform::spec {
class Catalog;
}  // namespace opconform::spec

namespace opconform::cli {

enum class Exit : uint8_t {
  clean = 0,
  new_finding = 1,
  bad_input = 2,
  own_fault = 3,
  nothing_judged = 4
};

struct Context {
  std::string program;  ///< As the user started it.
  const spec::Catalog& catalog;
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
};

class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(Usage& usage) = 0;
  /// Throws InputError.
  virtual Exit run(const Context& context) = 0;
};

std::unique_ptr<Command> accept_command();
std::unique_ptr<Command> audit_command();
std::unique_ptr<Command> describe_command();
std::unique_ptr<Command> diff_command();
std::unique_ptr<Command> export_command();
std::unique_ptr<Command> list_command();
std::unique_ptr<Command> merge_command();
std::unique_ptr<Command> replay_command();
std::unique_ptr<Command> run_command();

}  // namespace opconform::cli
