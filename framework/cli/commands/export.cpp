#include <fmt/format.h>

#include "framework/cli/command.hpp"
#include "framework/cli/reproducers.hpp"
#include "framework/cli/saved_cases.hpp"
#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"
#include "reports/files.hpp"
#include "reports/terminal_text.hpp"

namespace opconform::cli {
namespace {

namespace fs = std::filesystem;

class ExportCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.text("CASE", file_, "PATH", "A case file");
    usage.require("CASE");
    usage.text("--format", format_, "FORMAT", "python, onnx or npy [python]");
    backend_.declare(usage);
    usage.make_optional("--backend");
    usage.names("--allow", policy_.allow, "Leniencies under which the case is to fail");
    usage.flag("--strict", policy_.strict, "For a finding of a strict run");
    usage.text("--out", out_, "DIR", "A new or empty folder [the case's name and the format]");
  }

  Exit run(const Context& context) override {
    const std::vector<std::string> formats{"python", "onnx", "npy"};
    if (std::ranges::count(formats, format_) == 0) reject_name("format", format_, formats);
    if (format_ == "python" && backend_.backends.size() != 1)
      throw InputError("a Python script needs one --backend, on which the case fails");
    const auto cases = read_saved_cases({file_}, context.catalog);
    if (cases.size() != 1)
      throw InputError(fmt::format("{} holds {} cases; name one", file_, cases.size()));
    const fs::path folder = out_.value_or(fs::path(file_).stem().string() + "-" + format_);
    // A file left from another export would pose as an input of this one.
    if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
      throw InputError(
          fmt::format("{} is in the way; name a new folder with --out", folder.string()));
    if (!cases[0].history.empty()) {
      throw InputError(fmt::format(
          "{} fails only after earlier calls, and an export holds one; share the file itself",
          file_));
    }
    write(make(context.catalog, cases[0]), folder);
    return Exit::clean;
  }

 private:
  Reproducer make(const spec::Catalog& catalog, const engine::SavedCase& saved) const {
    if (format_ == "onnx") return onnx_reproducer(catalog, saved.call);
    if (format_ == "npy") return npy_reproducer(catalog, saved.call);
    return script_reproducer(catalog, saved, backend_, policy_.read());
  }

  static void write(const Reproducer& reproducer, const fs::path& folder) {
    std::string text;
    for (const auto& [name, bytes] : reproducer.files) {
      const fs::path path = folder / name;
      reports::prepare_folder(path.parent_path());
      reports::write_file(path, bytes);
      text += fmt::format("wrote {}\n", reports::one_line(path.string()));
    }
    for (const std::string& caveat : reproducer.caveats) text += fmt::format("note: {}\n", caveat);
    fmt::print("{}", reports::printable(text));
  }

  std::string file_;
  std::string format_ = "python";
  BackendOptions backend_;
  PolicyOptions policy_;
  std::optional<std::string> out_;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace opconform::cli
