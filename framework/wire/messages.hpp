// What the judge and a worker say to each other. Each message lists its fields once, in `fields`,
// for both directions. Views point into the buffer that they were read from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace opconform::wire {

/// Changes whenever a message does; a worker of another build refuses to start.
inline constexpr uint64_t protocol_version = 4;

struct NamedText {
  std::string name;
  std::string text;

  static void fields(auto& self, auto& visit) { visit(self.name, self.text); }
};

/// The judge's first message.
struct Greeting {
  uint64_t version = protocol_version;
  std::string backend_path;
  std::vector<NamedText> options;
  bool may_fork = false;  ///< Whether the judge would take forked workers.

  static void fields(auto& self, auto& visit) {
    visit(self.version, self.backend_path, self.options, self.may_fork);
  }
};

struct DeclaredOp {
  std::string name;
  uint64_t dtypes = 0;
  uint32_t abilities = 0;
  std::vector<NamedText> variants;  ///< Each with its comma-separated values.

  static void fields(auto& self, auto& visit) {
    visit(self.name, self.dtypes, self.abilities, self.variants);
  }
};

/// The worker's answer to a greeting.
struct Declaration {
  std::string error;  ///< Empty if the backend started.
  std::string name;
  std::string version;
  std::string device;
  std::string instruction_set;
  uint64_t alignment = 1;
  uint64_t readable_past_end = 0;
  std::vector<DeclaredOp> ops;
  std::vector<std::string> allowances;
  std::vector<NamedText> blind_spots;  ///< A kind of finding, and why it cannot be seen.
  bool forks = false;  ///< This worker runs no call: it is the origin of those that do.

  static void fields(auto& self, auto& visit) {
    visit(self.error, self.name, self.version, self.device, self.instruction_set, self.alignment,
          self.readable_past_end, self.ops, self.allowances, self.blind_spots, self.forks);
  }
};

struct TensorView {
  int32_t dtype = 0;  ///< OC_NO_DTYPE for an omitted input, or an output never asked for.
  bool misaligned = false;
  std::span<const int64_t> shape;
  std::span<const int64_t> strides;  ///< How the kernel is to see it; empty for row-major.
  std::span<const std::byte> bytes;  ///< Always row-major.

  static void fields(auto& self, auto& visit) {
    visit(self.dtype, self.misaligned, self.shape, self.strides, self.bytes);
  }
};

struct AttributeView {
  std::string_view name;
  int32_t kind = 0;
  std::span<const int64_t> ints;
  std::span<const double> floats;
  std::string_view text;

  static void fields(auto& self, auto& visit) {
    visit(self.name, self.kind, self.ints, self.floats, self.text);
  }
};

struct Call {
  uint32_t op = 0;  ///< Its place in Declaration::ops.
  bool guard_start = false;
  bool in_place = false;
  uint8_t poison = 0;  ///< Outputs start filled with this; see poison.hpp.
  bool again = false;  ///< It is the call before it in the batch, and only `poison` is its own.
  std::vector<TensorView> inputs;
  std::vector<TensorView> expected;
  std::vector<AttributeView> attributes;
  std::vector<AttributeView> variants;

  static void fields(auto& self, auto& visit) {
    visit(self.op, self.guard_start, self.in_place, self.poison, self.again, self.inputs,
          self.expected, self.attributes, self.variants);
  }
};

enum class Status : uint8_t {
  // Numbered as oc_status.
  ok,
  unsupported,
  refused,
  failed,
  out_of_bounds,
  input_modified,
  // What a checker that launched the worker objected to. The message is its text.
  stray_access,
  race_or_garbage,
  other_complaint,
};

/// Whatever broke may have poisoned the process, and valgrind tells of each fault only once.
constexpr bool ends_worker(Status status) {
  return status == Status::failed || status >= Status::stray_access;
}

struct Result {
  Status status = Status::ok;
  uint64_t kernel_nanoseconds = 0;
  std::string_view message;
  std::vector<TensorView> outputs;  ///< One with an impossible shape has no bytes.
  /// In place of outputs, for a call made `again`: they are the same, or there were none to repeat.
  bool as_before = false;

  static void fields(auto& self, auto& visit) {
    visit(self.status, self.kernel_nanoseconds, self.message, self.outputs, self.as_before);
  }
};

}  // namespace opconform::wire
