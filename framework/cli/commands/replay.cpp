#include "framework/engine/replay.hpp"

#include "framework/cli/options.hpp"
#include "framework/cli/publish.hpp"
#include "framework/cli/saved_cases.hpp"

namespace opconform::cli {
namespace {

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
    const engine::Backends backends = backends_.load(context.catalog);
    return publish(engine::replay(context.catalog, backends, cases, policy), context, out_);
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
