#include "framework/engine/accept.hpp"

#include <fmt/format.h>

#include "framework/cli/command.hpp"
#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"
#include "framework/core/region_text.hpp"
#include "framework/spec/normalize.hpp"
#include "reports/known_file.hpp"
#include "reports/report_reader.hpp"
#include "reports/terminal_text.hpp"
#include "reports/wording.hpp"

namespace opconform::cli {
namespace {

class AcceptCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.text("REPORT", report_, "PATH", "A report.json, or its folder [out]");
    usage.text("--known", known_, "FILE", "The file to add to; it is made if need be");
    usage.require("--known");
    usage.names("--id", ids_, "Findings, as comma-separated globs of their ids [all new ones]");
    usage.text("--reason", reason_, "TEXT", "Why they are accepted [their symptom]");
  }

  Exit run(const Context& context) override {
    std::vector<KnownRule> present;
    if (std::filesystem::exists(known_)) present = reports::read_known_file(known_);
    std::vector<KnownRule> added;
    std::string lines;
    const Report report = reports::read_report(report_);
    for (Finding& finding : chosen_findings(report)) {
      spec::normalize(context.catalog, finding.smallest);
      const spec::OpSpec& spec = context.catalog.named(finding.smallest.op);
      KnownRule rule = engine::rule_for(spec, finding);
      engine::keep_within(report.where, spec, rule);
      if (std::ranges::any_of(
              present, [&](const KnownRule& each) { return engine::cover_the_same(each, rule); }))
        continue;
      rule.reason = reason_.value_or(rule.reason);
      lines += fmt::format("  {}  {}  {}\n", finding.id, name(finding.failure.kind),
                           rule.conditions.empty() ? "always" : region_text(rule.conditions));
      present.push_back(rule);
      added.push_back(std::move(rule));
    }
    reports::add_known_rules(known_, added);
    lines += fmt::format("added {} to {}\n", reports::counted(std::ssize(added), "rule"),
                         reports::one_line(known_));
    fmt::print("{}", reports::printable(lines));
    return Exit::clean;
  }

 private:
  std::vector<Finding> chosen_findings(Report report) const {
    if (report.shard.is_partial()) {
      throw InputError(fmt::format("{} is shard {}/{}; merge the shards, and accept the whole",
                                   report_, report.shard.index, report.shard.count));
    }
    std::erase_if(report.findings, [](const Finding& finding) { return finding.known(); });
    if (ids_.empty()) return std::move(report.findings);
    std::vector<std::string> ids;
    ids.reserve(report.findings.size());
    for (const Finding& finding : report.findings) ids.push_back(finding.id);
    for (const std::string& glob : ids_) {
      if (std::ranges::none_of(ids, [&](const std::string& id) { return matches_glob(glob, id); }))
        reject_name("new finding", glob, ids);
    }
    std::erase_if(report.findings, [&](const Finding& finding) {
      return std::ranges::none_of(
          ids_, [&](const std::string& glob) { return matches_glob(glob, finding.id); });
    });
    return std::move(report.findings);
  }

  std::string report_ = "out";
  std::string known_;
  std::vector<std::string> ids_;
  std::optional<std::string> reason_;
};

}  // namespace

std::unique_ptr<Command> accept_command() { return std::make_unique<AcceptCommand>(); }

}  // namespace opconform::cli
