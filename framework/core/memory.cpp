#include "framework/core/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "framework/core/names.hpp"

namespace opconform {
namespace {

namespace fs = std::filesystem;

/// The tightest limit of a control group and of those above it.
int64_t limit_along(const fs::path& hierarchy, fs::path group, const char* file) {
  int64_t least = INT64_MAX;
  for (;; group = group.parent_path()) {
    if (int64_t limit = 0; std::ifstream(hierarchy / group.relative_path() / file) >> limit)
      least = std::min(least, limit);
    if (!group.has_relative_path()) return least;
  }
}

int64_t limit_of_control_groups() {
  int64_t least = INT64_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> parts = split(line, ':');
    if (parts.size() != 3) continue;
    if (parts[1].empty())
      least = std::min(least, limit_along("/sys/fs/cgroup", parts[2], "memory.max"));
    if (parts[1] == "memory") {
      least =
          std::min(least, limit_along("/sys/fs/cgroup/memory", parts[2], "memory.limit_in_bytes"));
    }
  }
  return least;
}

int64_t measure_memory() {
  int64_t bytes =
      std::min(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), limit_of_control_groups());
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      bytes = static_cast<int64_t>(std::min(limit.rlim_cur, static_cast<rlim_t>(bytes)));
  }
  return bytes;
}

int64_t& known_memory() {
  static int64_t bytes = measure_memory();
  return bytes;
}

}  // namespace

int64_t usable_memory() { return known_memory(); }

void limit_usable_memory(int64_t bytes) { known_memory() = std::min(known_memory(), bytes); }

int64_t elements_that_fit(DType dtype, int64_t jobs) {
  // A case is held about this many times over: by the judge, on the wire and in the worker.
  constexpr int64_t copies = 10;
  return std::min(usable_memory() / copies / jobs / info(dtype).size, max_elements);
}

int64_t most_elements_to_draw(DType dtype, int64_t jobs) {
  return std::max(elements_that_fit(dtype, jobs), int64_t{1} << 26);
}

bool within_limits(DType dtype, Shape shape) {
  const bool fits =
      std::ssize(shape) <= max_rank && element_count(shape) <= elements_that_fit(dtype);
  std::erase(shape, 0);
  return fits && element_count(shape) <= max_elements;
}

}  // namespace opconform
