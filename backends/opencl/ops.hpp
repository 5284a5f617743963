// The launch logic of each family of ops.
#pragma once

#include <opconform/backend.hpp>

#include "device.hpp"

namespace opconform::opencl {

/// Declares ops for one device. Every op takes strided inputs and checks its arguments.
class OpTable {
 public:
  using Launcher = void (*)(Device&, const abi::Call&);

  OpTable(const oc_setup& setup, Device& device) : setup_(setup), device_(device) {}

  /// An op that only moves bits, and so runs on any device whatever the dtype.
  void add_mover(const char* op, uint64_t dtypes, Launcher launcher, uint32_t abilities = 0) const {
    abi::add_op(setup_, op, dtypes, OC_STRIDED | OC_VALIDATES | abilities,
                [&device = device_, launcher](const abi::Call& call) { launcher(device, call); });
  }

  void add(const char* op, uint64_t dtypes, Launcher launcher, uint32_t abilities = 0) const {
    add_mover(op, dtypes & device_.arithmetic_dtypes(), launcher, abilities);
  }

 private:
  const oc_setup& setup_;
  Device& device_;
};

void add_elementwise(const OpTable& ops);
void add_matmul(const OpTable& ops);
void add_movement(const OpTable& ops);
void add_random(const OpTable& ops);
void add_ranges(const OpTable& ops);
void add_reductions(const OpTable& ops);

}  // namespace opconform::opencl
