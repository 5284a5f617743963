#include "framework/engine/merge.hpp"

#include "framework/cli/publish.hpp"
#include "reports/report_reader.hpp"

namespace opconform::cli {
namespace {

class MergeCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.words("REPORT", paths_, "PATH", "The report.json of each shard, or its folder");
    usage.require("REPORT");
    usage.text("--out", out_, "DIR", "Folder for report.json and failing cases [out]");
  }

  Exit run(const Context& context) override {
    std::vector<engine::ShardReport> shards;
    for (const std::string& path : paths_) shards.push_back({path, reports::read_report(path)});
    return publish(engine::merge(context.catalog, std::move(shards)), context, out_);
  }

 private:
  std::vector<std::string> paths_;
  std::string out_ = "out";
};

}  // namespace

std::unique_ptr<Command> merge_command() { return std::make_unique<MergeCommand>(); }

}  // namespace opconform::cli
