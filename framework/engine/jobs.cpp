#include "framework/engine/jobs.hpp"

#include <fmt/format.h>

#include <atomic>
#include <future>
#include <system_error>

#include "framework/core/errors.hpp"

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

void blaming_spec(const spec::OpSpec& spec, const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::system_error&) {
    throw;
  } catch (const std::exception& error) {
    throw SpecError(fmt::format("the spec of {} is at fault: {}", spec.name, error.what()));
  }
}

}  // namespace opconform::engine
