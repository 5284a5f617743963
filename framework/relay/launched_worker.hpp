#pragma once

#include <functional>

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

  /// Hands on the answer piece by piece. At a checker's first complaint it gives up, and returns
  /// false; this worker is then of no more use.
  bool ask_until_complaint(std::span<const std::byte> request,
                           const std::function<void(std::string_view)>& take);

  /// Hangs up, and gives the launcher some seconds to end and so to free its device.
  void dismiss();

  /// What the worker and the launcher printed since the last request; of a flood, only some.
  const std::string& printed() const { return printed_; }

 private:
  void send(std::span<const std::byte> request);
  /// Nothing if what came was text or a step, which it deals with.
  std::optional<wire::Frame> await_frame();
  void print(std::string_view text);
  bool read_errors();
  [[noreturn]] void end_like(const wire::Frame& ended);

  wire::Progress& progress_;
  wire::Descriptor input_;
  wire::Descriptor output_;
  wire::Descriptor errors_;
  pid_t launcher_ = 0;
  wire::FrameReader frames_;
  std::string answer_;
  std::string printed_;
  bool has_complained_ = false;
};

}  // namespace opconform::relay
