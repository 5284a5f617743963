#include "reports/report_file.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <deque>
#include <fstream>
#include <set>

#include "framework/core/errors.hpp"
#include "framework/core/hash.hpp"
#include "reports/case_file.hpp"
#include "reports/files.hpp"
#include "reports/html/page.hpp"
#include "reports/junit.hpp"
#include "reports/markdown.hpp"
#include "reports/report_json.hpp"

namespace opconform::reports {
namespace {

namespace fs = std::filesystem;

/// Has a receipt on each line, for each case file that we wrote.
constexpr const char* receipts_name = ".opconform-cases";

struct Format {
  const char* file;
  const char* opening;  ///< A glob for the start of each such file that we write.
  std::string (*text)(const Report&, const ConsoleContext&);
};

/// report.json comes last: once it is there, so is all that it speaks of.
constexpr std::array formats{
    Format{"junit.xml", R"(<?xml *<testsuites name="opconform"*)", junit_report},
    Format{"summary.md", "## * opconform: *\n\nSeed [0-9]*", markdown_report},
    Format{"report.html", "<!DOCTYPE html>*<title>opconform</title>*", html_report},
    Format{"report.json", R"({*"format": [0-9]*"seed": [0-9]*"strict": *)",
           [](const Report& report, const ConsoleContext&) {
             return to_pretty_text(to_json(report));
           }}};

bool is_foreign(const fs::path& file, const char* opening) {
  if (!fs::exists(file)) return false;
  if (!fs::is_regular_file(file)) return true;
  std::string start(1024, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return fs::file_size(file) > 0 && fnmatch(opening, start.c_str(), 0) != 0;
}

/// It stands for a name and a content, so it fits no file that the user has changed or copied.
std::string receipt_for(const fs::path& file, std::string_view text) {
  return fmt::format("{:016x}", Hash().add(file.filename().string()).add(text).value());
}

std::set<std::string> read_receipts(const fs::path& folder) {
  std::ifstream file(folder / receipts_name);
  return {std::istream_iterator<std::string>(file), {}};
}

/// Empty if it is not among `receipts`.
std::string find_receipt(const fs::path& file, const std::set<std::string>& receipts) {
  try {
    if (receipts.empty() || !fs::is_regular_file(fs::symlink_status(file))) return "";
    const std::string receipt = receipt_for(file, read_file(file));
    return receipts.contains(receipt) ? receipt : "";
  } catch (const InputError&) {
    return "";
  }
}

std::set<fs::path> case_files_in(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code has_none;
  for (const auto& entry : fs::directory_iterator(folder / "cases", has_none)) {
    if (entry.path().extension() == ".json") files.insert(entry.path());
  }
  return files;
}

/// Where to keep what the user has made of a case file, when its finding comes again.
fs::path free_name_beside(const fs::path& file) {
  for (int number = 1;; ++number) {
    fs::path other = fs::path(file).replace_extension(fmt::format("edited-{}.json", number));
    if (!fs::exists(fs::symlink_status(other))) return other;
  }
}

}  // namespace

void prepare_report_folder(const fs::path& folder) {
  prepare_folder(folder);
  if (fs::exists(folder / "cases")) prepare_folder(folder / "cases");
  for (const Format& format : formats) {
    if (is_foreign(folder / format.file, format.opening)) {
      throw InputError(
          fmt::format("{} is in the way, and opconform did not write it; move it, or name another "
                      "folder with --out",
                      (folder / format.file).string()));
    }
  }
}

std::vector<fs::path> write_report(const Report& report, const fs::path& folder,
                                   OldCases old_cases) {
  prepare_report_folder(folder);
  if (!report.findings.empty()) prepare_folder(folder / "cases");
  std::set<fs::path> others = case_files_in(folder);
  std::deque<Draft> drafts;
  std::string receipts;
  const std::set<std::string> earlier = read_receipts(folder);
  std::vector<fs::path> remaining;
  for (const Finding& finding : report.findings) {
    const fs::path file = folder / finding.case_file();
    const std::string text = case_file_text(finding.smallest, finding.history);
    if (fs::is_regular_file(file) && find_receipt(file, earlier).empty()) {
      if (const std::string edited = read_file(file); edited != text)
        drafts.emplace_back(remaining.emplace_back(free_name_beside(file)), edited);
    }
    drafts.emplace_back(file, text);
    receipts += receipt_for(file, text) + "\n";
    others.erase(file);
  }
  std::vector<fs::path> outdated;
  for (const fs::path& file : others) {
    const std::string receipt = find_receipt(file, earlier);
    const bool goes = !receipt.empty() && old_cases == OldCases::remove;
    (goes ? outdated : remaining).push_back(file);
    if (!receipt.empty() && !goes) receipts += receipt + "\n";
  }
  if (!receipts.empty() || !earlier.empty()) drafts.emplace_back(folder / receipts_name, receipts);
  // These are read on other machines, where the program's path would mean nothing.
  const ConsoleContext context{"opconform", folder};
  for (const Format& format : formats)
    drafts.emplace_back(folder / format.file, format.text(report, context));

  for (Draft& draft : drafts) draft.commit();
  for (const fs::path& file : outdated) {
    if (std::error_code error; !fs::remove(file, error) && error) remaining.push_back(file);
  }
  return remaining;
}

}  // namespace opconform::reports
