#include <fmt/format.h>

#include "framework/cli/catalog_text.hpp"
#include "framework/cli/command.hpp"
#include "framework/cli/options.hpp"

namespace opconform::cli {
namespace {

class ListCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.repeatable("--backend", backends_.backends, "B", "Show what this backend declares");
    usage.names("--op", ops_, "Ops, as comma-separated globs [all]");
  }

  Exit run(const Context& context) override {
    const auto specs = context.catalog.select(ops_);
    if (backends_.backends.empty()) fmt::print("{}", list_ops(specs));
    for (const auto& backend : backends_.load(context.catalog))
      fmt::print("{}", list_support(*backend, specs));
    return Exit::clean;
  }

 private:
  BackendOptions backends_;
  std::vector<std::string> ops_;
};

}  // namespace

std::unique_ptr<Command> list_command() { return std::make_unique<ListCommand>(); }

}  // namespace opconform::cli
