#include "oracles/readings.hpp"

namespace opconform::oracles {

void expect_some_reading(std::span<Output> outputs, const Allowances& allowances, size_t count,
                         const std::function<void(size_t, std::span<Output>)>& expect) {
  if (count == 1 || outputs[0].is_recording()) return expect(0, outputs);
  size_t nearest = 0;
  int64_t fewest_wrong = std::numeric_limits<int64_t>::max();
  for (size_t reading = 0; reading < count && fewest_wrong > 0; ++reading) {
    std::vector<Output> trials;
    trials.reserve(outputs.size());
    for (const Output& output : outputs) trials.emplace_back(output.got(), allowances);
    expect(reading, trials);
    int64_t wrong = 0;
    for (Output& trial : trials) wrong += trial.finish().wrong_count;
    if (wrong >= fewest_wrong) continue;
    nearest = reading;
    fewest_wrong = wrong;
  }
  expect(nearest, outputs);
}

}  // namespace opconform::oracles
