#include <fmt/format.h>

#include "framework/cli/catalog_text.hpp"
#include "framework/cli/command.hpp"

namespace opconform::cli {
namespace {

class DescribeCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.words("OP", ops_, "NAME", "Its name");
    usage.require("OP");
  }

  Exit run(const Context& context) override {
    const auto specs = context.catalog.select(ops_);
    for (const spec::OpSpec* spec : specs)
      fmt::print("{}{}", spec == specs[0] ? "" : "\n", describe_op(*spec));
    return Exit::clean;
  }

 private:
  std::vector<std::string> ops_;
};

}  // namespace

std::unique_ptr<Command> describe_command() { return std::make_unique<DescribeCommand>(); }

}  // namespace opconform::cli
