#include "framework/engine/replay.hpp"

#include "framework/cli/options.hpp"
#include "framework/cli/publish.hpp"
#include "framework/cli/saved_cases.hpp"

namespace opconform::cli {
namespace {

bool lies_in(const std::filesystem::path& file, const std::filesystem::path& folder) {
  std::error_code absent;
  return equivalent(canonical(file, absent).parent_path(), folder, absent);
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
