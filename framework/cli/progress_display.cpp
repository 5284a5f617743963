#include "framework/cli/progress_display.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "reports/terminal_text.hpp"

namespace opconform::cli {
namespace {

constexpr const char* erase_line = "\r\x1b[K";
constexpr int64_t bar_width = 24;

}  // namespace

ProgressDisplay::ProgressDisplay() {
  const char* terminal = std::getenv("TERM");
  if (isatty(STDERR_FILENO) == 0 || (terminal != nullptr && std::string_view(terminal) == "dumb"))
    return;
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  columns_ = size.ws_col > 0 ? size.ws_col : 80;
}

ProgressDisplay::~ProgressDisplay() {
  if (columns_ > 0) std::fputs(erase_line, stderr);
}

void ProgressDisplay::show(const engine::Progress& progress) {
  const std::string status =
      fmt::format("{:3}%  {} of {} cases, {} failed  {}", 100 * progress.done / progress.planned,
                  progress.done, progress.planned, progress.failed,
                  reports::one_line(progress.last.backend + " " + progress.last.op));
  if (columns_ > 0) {
    const auto filled = static_cast<size_t>(bar_width * progress.done / progress.planned);
    const std::string bar = fmt::format("[{:<{}}] {}", std::string(filled, '#'), bar_width, status);
    std::fputs(fmt::format("{}{:.{}}", erase_line, bar, columns_ - 1).c_str(), stderr);
  } else if (const int64_t tenths = 10 * progress.done / progress.planned; tenths > tenths_shown_) {
    tenths_shown_ = tenths;
    std::fprintf(stderr, "%s\n", status.c_str());
  }
}

}  // namespace opconform::cli
