#pragma once

#include "framework/core/report.hpp"

namespace opconform::cli {

/// From `--shard I/N` if it is given, else from GoogleTest's variables, else from those of a Slurm
/// job array; the whole run if there are none. Throws InputError.
Shard read_shard(const std::optional<std::string>& option);

}  // namespace opconform::cli
