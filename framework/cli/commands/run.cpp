#include "framework/cli/options.hpp"
#include "framework/cli/progress_display.hpp"
#include "framework/cli/publish.hpp"
#include "reports/files.hpp"

namespace opconform::cli {
namespace {

class RunCommand : public Command {
 public:
  void declare(Usage& usage) override {
    backends_.declare(usage);
    selection_.declare(usage);
    usage.words("--where", selection_.where, "NAME=VALUES", "Narrow what is drawn, such as rank=4 extent=30..34 mode=wrap");
    usage.flag("--exhaustive", selection_.exhaustive, "Give unary ops all 2^32 values of float32 too");
    policy_.declare(usage);
    usage.text("--out", out_, "DIR", "Folder for report.json and failing cases [out]");
  }

  Exit run(const Context& context) override {
    const engine::Selection selection = selection_.read(context.catalog);
    const engine::Policy policy = policy_.read();
    const engine::Backends backends = backends_.load(context.catalog);
    reports::prepare_folder(out_);
    const Report report = [&] {
      ProgressDisplay display;
      return engine::run(context.catalog, backends, selection, policy,
                         [&](const auto& progress) { display.show(progress); });
    }();
    return publish(report, context, out_);
  }

 private:
  BackendOptions backends_;
  SelectionOptions selection_;
  PolicyOptions policy_;
  std::string out_ = "out";
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace opconform::cli
