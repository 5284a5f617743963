#include "framework/cli/options.hpp"
#include "framework/cli/progress_display.hpp"
#include "framework/cli/publish.hpp"
#include "framework/cli/shard_option.hpp"
#include "framework/core/errors.hpp"
#include "reports/timing_table.hpp"

namespace opconform::cli {
namespace {

class RunCommand : public Command {
 public:
  void declare(Usage& usage) override {
    backends_.declare(usage);
    selection_.declare(usage);
    usage.words("--where", selection_.where, "NAME=VALUES",
                "Narrow what is drawn, such as rank=4 extent=30..34 mode=wrap");
    usage.flag("--exhaustive", selection_.exhaustive,
               "Give unary ops all 2^32 values of float32 too");
    policy_.declare(usage);
    usage.flag("--fail-on-stale", fail_on_stale_,
               "Fail if a known rule no longer covers any failure");
    usage.flag("--fail-fast", fail_fast_, "Stop at the first new finding");
    usage.real("--time-budget", time_budget_, 0.001, 1e9,
               "Seconds after which no more cases start");
    usage.text("--shard", shard_, "I/N",
               "Run only part I of N [from GoogleTest's or Slurm's variables]");
    usage.flag("--timings", shows_timings_, "List what each op and dtype cost, slowest first");
    usage.text("--out", out_, "DIR", "Folder for report.json and failing cases [out]");
  }

  Exit run(const Context& context) override {
    const Shard shard = read_shard(shard_);
    if (shard.is_partial() && selection_.seed == "random")
      throw InputError("shards need one --seed between them, and 'random' gives each its own");
    engine::Selection selection = selection_.read(context.catalog);
    selection.shard = shard;
    selection.fail_fast = fail_fast_;
    if (time_budget_ > 0) selection.time_budget = engine::Seconds(time_budget_);
    engine::Policy policy = policy_.read();
    policy.gates.fail_on_stale = fail_on_stale_;
    std::vector<Timing> timings;
    const Report report = judge_until_interrupted(backends_, context.catalog, [&](auto& backends) {
      reports::prepare_report_folder(out_);
      ProgressDisplay display;
      return engine::run(context.catalog, backends, selection, policy,
                         [&](const engine::Progress& progress) {
                           display.show(progress);
                           if (shows_timings_) timings.push_back(progress.last);
                         });
    });
    if (shows_timings_) std::puts(reports::timing_table(timings).c_str());
    return publish(report, context, out_);
  }

 private:
  BackendOptions backends_;
  SelectionOptions selection_;
  PolicyOptions policy_;
  bool fail_on_stale_ = false;
  bool fail_fast_ = false;
  bool shows_timings_ = false;
  double time_budget_ = 0;
  std::optional<std::string> shard_;
  std::string out_ = "out";
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace opconform::cli
