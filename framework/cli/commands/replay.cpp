#include "framework/engine/replay.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/cli/options.hpp"
#include "framework/cli/publish.hpp"
#include "framework/cli/saved_cases.hpp"
#include "framework/core/names.hpp"
#include "reports/terminal_text.hpp"

namespace opconform::cli {
namespace {

bool lies_in(const std::filesystem::path& file, const std::filesystem::path& folder) {
  std::error_code absent;
  return equivalent(canonical(file, absent).parent_path(), folder, absent);
}

/// A variant that a backend lacks is ignored, as it may be another backend's. Where one of the
/// backend's own is not given, it may as well be that one, mistyped.
void note_ignored_variants(const spec::Catalog& catalog, const engine::Backend& backend,
                           const std::vector<engine::SavedCase>& cases) {
  std::set<std::string> noted;
  for (const engine::SavedCase& saved : cases) {
    const engine::OpSupport* support = backend.support(catalog.named(saved.call.op));
    if (support == nullptr) continue;
    std::vector<std::string> not_given;
    for (const generators::Variant& each : support->domain.variants) not_given.push_back(each.name);
    std::vector<std::string> ignored;
    for (const NamedValue& given : saved.call.variant) {
      const auto is_it = [&](const std::string& name) { return same_name(name, given.name); };
      if (std::erase_if(not_given, is_it) == 0) ignored.push_back(given.name);
    }
    for (const std::string& name : ignored) {
      if (not_given.empty() || !noted.insert(name).second) continue;
      const std::string note =
          fmt::format("{}: {} has no variant '{}', so that is ignored; it has {}", saved.path,
                      backend.summary().name, name, fmt::join(not_given, ", "));
      std::fprintf(stderr, "opconform: %s\n", reports::one_line(note).c_str());
    }
  }
}

class ReplayCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.words("CASE", files_, "PATH", "Case files, ONNX node tests, or folders of them");
    usage.require("CASE");
    backends_.declare(usage);
    policy_.declare(usage);
    usage.text("--out", out_, "DIR", "Folder for report.json [none is written]");
    usage.flag("--debug", backends_.debug, "Start the worker under gdb");
  }

  Exit run(const Context& context) override {
    const std::vector<engine::SavedCase> cases = read_saved_cases(files_, context.catalog);
    const engine::Policy policy = policy_.read();
    const Report report = judge_until_interrupted(backends_, context.catalog, [&](auto& backends) {
      if (out_) reports::prepare_report_folder(*out_);
      for (const auto& backend : backends) note_ignored_variants(context.catalog, *backend, cases);
      return engine::replay(context.catalog, backends, cases, policy);
    });
    // Someone who replays the cases of a report into its own folder still needs them.
    const bool in_use = out_ && std::ranges::any_of(cases, [&](const engine::SavedCase& saved) {
                          return lies_in(saved.path, std::filesystem::path(*out_) / "cases");
                        });
    return publish(report, context, out_,
                   in_use ? reports::OldCases::keep : reports::OldCases::remove);
  }

 private:
  std::vector<std::string> files_;
  BackendOptions backends_;
  PolicyOptions policy_;
  std::optional<std::string> out_;
};

}  // namespace

std::unique_ptr<Command> replay_command() { return std::make_unique<ReplayCommand>(); }

}  // namespace opconform::cli
