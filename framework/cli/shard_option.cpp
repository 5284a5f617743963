#include "framework/cli/shard_option.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdlib>
#include <fstream>

#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"

namespace opconform::cli {
namespace {

constexpr int most_shards = 1'000'000;

std::optional<int> whole_number(std::string_view text) {
  int number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && stop == text.data() + text.size() && number >= 0
             ? std::optional(number)
             : std::nullopt;
}

std::optional<int> variable(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') return std::nullopt;
  const auto number = whole_number(text);
  if (!number) throw InputError(fmt::format("{} must be a whole number, not '{}'", name, text));
  return number;
}

bool is_possible(int index, int count) {
  return 1 <= index && index <= count && count <= most_shards;
}

Shard from_option(const std::string& text) {
  const std::vector<std::string> parts = split(text, '/');
  const int index = parts.size() == 2 ? whole_number(parts[0]).value_or(0) : 0;
  const int count = parts.size() == 2 ? whole_number(parts[1]).value_or(0) : 0;
  if (!is_possible(index, count))
    throw InputError(fmt::format("--shard takes I/N with I from 1 to N, not '{}'", text));
  return {index, count};
}

std::optional<Shard> from_googletest() {
  const auto count = variable("GTEST_TOTAL_SHARDS");
  const auto index = variable("GTEST_SHARD_INDEX");
  if (!count && !index) return std::nullopt;
  if (!count || !index || *index >= *count || !is_possible(*index + 1, *count))
    throw InputError(
        "GTEST_TOTAL_SHARDS and GTEST_SHARD_INDEX go together, with the index from 0 to one below "
        "the total");
  // A runner learns from this file that the program honours the variables.
  if (const char* status = std::getenv("GTEST_SHARD_STATUS_FILE"))
    std::ofstream{status, std::ios::app}.flush();
  return Shard{*index + 1, *count};
}

std::optional<Shard> from_slurm() {
  const auto id = variable("SLURM_ARRAY_TASK_ID");
  const auto count = variable("SLURM_ARRAY_TASK_COUNT");
  if (!id || !count) return std::nullopt;
  const int64_t first = variable("SLURM_ARRAY_TASK_MIN").value_or(0);
  const int64_t step = std::max(variable("SLURM_ARRAY_TASK_STEP").value_or(1), 1);
  const int64_t last = first + step * (*count - 1);
  const auto stated_last = variable("SLURM_ARRAY_TASK_MAX");
  if ((stated_last && *stated_last != last) || *id < first || *id > last ||
      (*id - first) % step != 0 || *count > most_shards)
    throw InputError("the ids of this Slurm job array are not evenly spaced; give --shard I/N");
  return Shard{static_cast<int>((*id - first) / step + 1), *count};
}

}  // namespace

Shard read_shard(const std::optional<std::string>& option) {
  if (option) return from_option(*option);
  if (const auto shard = from_googletest()) return *shard;
  return from_slurm().value_or(Shard());
}

}  // namespace opconform::cli
