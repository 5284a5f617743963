#pragma once

#include "framework/engine/run.hpp"

namespace opconform::cli {

/// On standard error: a bar on a terminal, and otherwise a plain line now and then.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  /// Takes the bar away.
  ~ProgressDisplay();

  void show(const engine::Progress& progress);

 private:
  int columns_ = 0;  ///< 0 off a terminal.
  int64_t tenths_shown_ = 0;
};

}  // namespace opconform::cli
