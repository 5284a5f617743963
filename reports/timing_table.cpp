#include "reports/timing_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "reports/terminal_text.hpp"

namespace opconform::reports {
namespace {

std::vector<Timing> by_cell(const std::vector<Timing>& blocks) {
  std::vector<Timing> cells;
  std::map<std::tuple<std::string, std::string, DType>, size_t> places;
  for (const Timing& block : blocks) {
    const auto [place, is_new] =
        places.try_emplace({block.backend, block.op, block.dtype}, cells.size());
    if (is_new) cells.push_back({block.backend, block.op, block.dtype});
    Timing& cell = cells[place->second];
    cell.cases += block.cases;
    cell.elements += block.elements;
    cell.seconds += block.seconds;
    cell.judge_seconds += block.judge_seconds;
    cell.backend_seconds += block.backend_seconds;
  }
  return cells;
}

}  // namespace

std::string timing_table(const std::vector<Timing>& blocks) {
  std::vector<Timing> timings = by_cell(blocks);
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
