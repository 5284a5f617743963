#pragma once

#include <optional>
#include <string>
#include <vector>

namespace opconform::cli {

enum class Exit : uint8_t {
  clean = 0,
  new_finding = 1,
  bad_input = 2,
  own_fault = 3,
  nothing_judged = 4
};

/// The command line as it was typed.
struct Options {
  std::string program;
  std::string command;
  std::vector<std::string> backends;
  std::vector<std::string> ops;
  std::vector<std::string> dtypes;
  std::vector<std::string> where;
  std::vector<std::string> known_files;
  std::vector<std::string> allow;
  std::vector<std::string> case_files;
  std::string seed = "0";
  std::optional<std::string> out;
  int64_t cases = 1000;
  int jobs = 0;  ///< 0 for one on each core.
  double timeout = 20;
  bool strict = false;
  bool exhaustive = false;
  bool debug = false;
};

/// Nothing if it asked only for help or the version, which is then printed. Throws InputError.
std::optional<Options> parse_options(int argc, char** argv);

}  // namespace opconform::cli
