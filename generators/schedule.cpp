#include "generators/schedule.hpp"

#include <rapidcheck/Random.h>

#include "framework/core/hash.hpp"

namespace opconform::generators {

Turn turn_of(int64_t case_number, int64_t sweeps) {
  // The three never coincide: their case numbers end in 0, 6 and 1.
  if (case_number % 10 == 0 && case_number > 0 && case_number / 10 <= sweeps) {
    return {Scale::sweep, case_number / 10 - 1};
  }
  if (case_number % 330 == 166) return {Scale::huge, case_number / 330};
  if (case_number % 60 == 41) return {Scale::large, case_number / 60};
  return {Scale::ordinary, case_number};
}

uint64_t case_seed(uint64_t run_seed, std::string_view op, DType dtype, int64_t case_number) {
  return rc::Random({run_seed, Hash().add(op).value(), static_cast<uint64_t>(dtype),
                     static_cast<uint64_t>(case_number)})
      .next();
}

}  // namespace opconform::generators
