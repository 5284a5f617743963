// The launch logic of each family of ops.
#pragma once

#include "kernels.hpp"

namespace opconform::device {

/// Declares ops for one device. Every op takes strided inputs and checks its arguments.
class OpTable {
 public:
  using Launcher = std::function<void(Kernels&, const abi::Call&)>;

  OpTable(const oc_setup& setup, Kernels& kernels) : setup_(setup), kernels_(kernels) {}

  /// An op that only moves bits, and so runs on any device whatever the dtype.
  void add_mover(const char* op, uint64_t dtypes, Launcher launcher, uint32_t abilities = 0) const;

  void add(const char* op, uint64_t dtypes, Launcher launcher, uint32_t abilities = 0) const {
    add_mover(op, dtypes & kernels_.arithmetic_dtypes(), std::move(launcher), abilities);
  }

  const Libraries& libraries() const { return kernels_.libraries(); }

  void add_library(const char* op, const std::string& name) const {
    setup_.add_variant(&setup_, op, "library", ("own," + name).c_str());
  }

 private:
  const oc_setup& setup_;
  Kernels& kernels_;
};

void add_binary(const OpTable& ops);
void add_indexing(const OpTable& ops);
void add_matmul(const OpTable& ops);
void add_movement(const OpTable& ops);
void add_random(const OpTable& ops);
void add_ranges(const OpTable& ops);
void add_rows(const OpTable& ops);
void add_unary(const OpTable& ops);

}  // namespace opconform::device
