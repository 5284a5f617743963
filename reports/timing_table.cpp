#include "reports/timing_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/terminal_text.hpp"

namespace opconform::reports {

std::string timing_table(std::vector<Timing> timings) {
  std::ranges::sort(timings, std::greater(), &Timing::seconds);
  std::string text = fmt::format("{:>10} {:>10} {:>10} {:>6} {:>11}  cell\n", "total ms",
                                 "judge ms", "backend ms", "cases", "elements");
  for (const Timing& each : timings) {
    text += fmt::format("{:10.2f} {:10.2f} {:10.2f} {:6} {:11}  {} {} {}\n", 1e3 * each.seconds,
                        1e3 * each.judge_seconds, 1e3 * each.backend_seconds, each.cases,
                        each.elements, each.op, info(each.dtype).name, one_line(each.backend));
  }
  return text;
}

}  // namespace opconform::reports
