#include "framework/engine/jobs.hpp"

#include <atomic>
#include <future>
#include <vector>

namespace opconform::engine {

void share_tasks(size_t tasks, int jobs, const std::function<void(const NextTask&)>& job) {
  std::atomic<size_t> next = 0;
  const NextTask take = [&] {
    const size_t task = next++;
    return task < tasks ? std::optional(task) : std::nullopt;
  };
  std::vector<std::future<void>> threads(std::min(tasks, static_cast<size_t>(jobs)));
  for (std::future<void>& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      try {
        job(take);
      } catch (...) {
        next = tasks;
        throw;
      }
    });
  }
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace opconform::engine
