#include <fmt/format.h>

#include "framework/cli/command.hpp"
#include "framework/core/errors.hpp"
#include "reports/diff.hpp"
#include "reports/report_reader.hpp"

namespace opconform::cli {
namespace {

Report read_whole(const std::string& path) {
  Report report = reports::read_report(path);
  if (report.shard.is_partial()) {
    throw InputError(fmt::format("{} is shard {}/{}; merge the shards, and compare the whole", path,
                                 report.shard.index, report.shard.count));
  }
  return report;
}

class DiffCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.text("OLD", old_, "PATH", "A report.json, or its folder");
    usage.require("OLD");
    usage.text("NEW", new_, "PATH", "Likewise; the exit code is 1 if it is worse");
    usage.require("NEW");
  }

  Exit run(const Context& /*context*/) override {
    const Report before = read_whole(old_);
    const reports::Diff diff = reports::compare(before, read_whole(new_));
    fmt::print("{}", reports::diff_text(diff));
    if (diff.regressions() > 0) return Exit::new_finding;
    return diff.compared_cells == 0 ? Exit::nothing_judged : Exit::clean;
  }

 private:
  std::string old_;
  std::string new_;
};

}  // namespace

std::unique_ptr<Command> diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace opconform::cli
