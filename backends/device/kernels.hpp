// The files of kernels/ on one device, whichever API drives it.
#pragma once

#include <map>
#include <opconform/device.hpp>

#include "libraries.hpp"
#include "program_text.hpp"

namespace opconform::device {

/// Its views must last as long as the process. The text spells `function` with "_kernel" after it.
struct KernelName {
  std::string_view file;
  std::string_view function;
  Arithmetic arithmetic;

  auto operator<=>(const KernelName&) const = default;
};

/// How a kernel tells the host that it met invalid data.
class Flag {
 public:
  Argument argument() { return {Argument::Use::written, std::as_bytes(std::span(&word_, 1))}; }
  bool raised() const { return word_ != 0; }

 private:
  int32_t word_ = 0;
};

/// What differs from one API or device to the next.
struct Target {
  Device& device;
  Dialect dialect;
  uint64_t arithmetic_dtypes = OC_EVERY_DTYPE;
  Libraries libraries;
};

class Kernels {
 public:
  explicit Kernels(Target target) : target_(std::move(target)) {}

  /// The dtypes that the device can compute in; any dtype can be moved.
  uint64_t arithmetic_dtypes() const { return target_.arithmetic_dtypes; }
  const Libraries& libraries() const { return target_.libraries; }

  /// Names the call whose clock stops while a kernel compiles.
  void serve(const abi::Call& call) { call_ = &call; }

  /// Runs a kernel that has `groups` work-groups' worth of work, and waits for it.
  void launch(const KernelName& name, int64_t groups, Device::Arguments arguments);

 private:
  Kernel compile(const KernelName& name);

  Target target_;
  const abi::Call* call_ = nullptr;
  std::map<std::pair<std::string_view, Arithmetic>, Program> programs_;
  std::map<KernelName, Kernel> kernels_;
};

/// Declares every op.
void add_ops(const oc_setup& setup, Target target);

}  // namespace opconform::device
