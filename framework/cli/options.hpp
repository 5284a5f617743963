// Options that several commands share, as they were typed.
#pragma once

#include "framework/cli/usage.hpp"
#include "framework/engine/plan.hpp"

namespace opconform::cli {

struct SelectionOptions {
  std::vector<std::string> ops;
  std::vector<std::string> dtypes;
  std::vector<std::string> where;
  std::string seed = "0";
  int64_t cases = 1000;
  int64_t jobs = 0;  ///< 0 for one on each core.
  bool exhaustive = false;

  /// All but `where` and `exhaustive`.
  void declare(Usage& usage);
  /// Throws InputError.
  engine::Selection read(const spec::Catalog& catalog) const;
};

struct BackendOptions {
  std::vector<std::string> backends;
  std::optional<std::string> launcher;
  double timeout = 20;
  double load_timeout = 0;   ///< 0 for the default.
  int64_t memory_limit = 0;  ///< In MiB; likewise.
  bool debug = false;

  /// All but `debug`.
  void declare(Usage& usage);
  /// Throws InputError.
  engine::Backends load(const spec::Catalog& catalog) const;
};

struct PolicyOptions {
  std::vector<std::string> known_files;
  std::vector<std::string> allow;
  bool strict = false;
  int64_t min_cases = 0;
  std::vector<std::string> required_files;

  void declare(Usage& usage);
  /// Throws InputError.
  engine::Policy read() const;
};

}  // namespace opconform::cli
