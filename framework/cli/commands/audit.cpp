#include "framework/engine/audit/audit.hpp"

#include <fmt/format.h>

#include "framework/cli/command.hpp"
#include "framework/cli/options.hpp"
#include "reports/audit_text.hpp"

namespace opconform::cli {
namespace {

class AuditCommand : public Command {
 public:
  void declare(Usage& usage) override { selection_.declare(usage); }

  Exit run(const Context& context) override {
    const std::vector<AuditedCell> cells =
        engine::audit(context.catalog, selection_.read(context.catalog));
    fmt::print("{}", reports::audit_text(cells));
    if (cells.empty()) return Exit::nothing_judged;
    return count_survivors(cells) > 0 ? Exit::new_finding : Exit::clean;
  }

 private:
  SelectionOptions selection_;
};

}  // namespace

std::unique_ptr<Command> audit_command() { return std::make_unique<AuditCommand>(); }

}  // namespace opconform::cli
