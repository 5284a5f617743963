#pragma once

#include "framework/wire/channel.hpp"
#include "framework/wire/frames.hpp"

namespace opconform::relay {

/// A worker at the far end of a command's standard input and output. This process shows the judge
/// that worker's steps and prints what it prints, and ends in whatever way it ends.
class LaunchedWorker {
 public:
  LaunchedWorker(char** command, wire::Progress& progress);

  /// The answer lasts until the next request.
  std::span<const std::byte> ask(std::span<const std::byte> request);

  /// What the worker and the launcher printed between the last request and its answer.
  const std::string& printed() const { return printed_; }

 private:
  void print(std::string_view text);
  bool read_errors();
  [[noreturn]] void end_like(int status);

  wire::Progress& progress_;
  wire::Descriptor input_;
  wire::Descriptor output_;
  wire::Descriptor errors_;
  pid_t launcher_ = 0;
  wire::FrameReader frames_;
  std::string answer_;
  std::string printed_;
};

}  // namespace opconform::relay
