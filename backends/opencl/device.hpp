// What launch logic needs of a device. Nothing here is particular to OpenCL.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <type_traits>

#include "program_text.hpp"

namespace opconform::opencl {

/// The device keeps these views. The text spells the function with the suffix "_kernel".
struct KernelName {
  std::string_view file;
  std::string_view function;
  Arithmetic arithmetic;

  auto operator<=>(const KernelName&) const = default;
};

/// Refers to host memory, which must outlive the launch.
struct Argument {
  enum class Use { value, read, written };

  Argument(Use how, std::span<const std::byte> memory) : use(how), bytes(memory) {}

  /// A scalar, or a struct of kernels/layout.h.
  template <class T>
    requires std::is_trivially_copyable_v<T> && (!std::is_pointer_v<T>)
  Argument(const T& value) : Argument(Use::value, std::as_bytes(std::span(&value, 1))) {}

  Use use;
  std::span<const std::byte> bytes;
};

/// How a kernel tells the host that it met invalid data.
class Flag {
 public:
  Argument argument() { return {Argument::Use::written, std::as_bytes(std::span(&word_, 1))}; }
  bool raised() const { return word_ != 0; }

 private:
  int32_t word_ = 0;
};

class Device {
 public:
  virtual ~Device() = default;

  /// The dtypes that it can compute in; any dtype can be moved.
  virtual uint64_t arithmetic_dtypes() const = 0;

  /// Runs a kernel that has `groups` work-groups' worth of work, and waits for it. Written memory
  /// reaches the device with its present contents, so that what a kernel skips stays poisoned.
  virtual void launch(const KernelName& kernel, int64_t groups,
                      std::initializer_list<Argument> arguments) = 0;
};

}  // namespace opconform::opencl
