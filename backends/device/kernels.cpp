#include "kernels.hpp"

#include "ops.hpp"
#include "view.hpp"

namespace opconform::device {
namespace {

/// Kernels loop over the work that is beyond their grid. PoCL compiles a kernel a second time for
/// a grid of 65,535 work-items or more.
constexpr int64_t most_groups = 65'534 / group_size;

}  // namespace

Kernel Kernels::compile(const KernelName& name) {
  Program& program = programs_[{name.file, name.arithmetic}];
  if (program.handle == nullptr) {
    program = target_.device.compile(program_text(target_.dialect, name.file, name.arithmetic),
                                     target_.dialect.options);
  }
  return target_.device.kernel(program, std::string(name.function) + "_kernel");
}

void Kernels::launch(const KernelName& name, int64_t groups, Device::Arguments arguments) {
  if (groups == 0) return;
  Kernel& kernel = kernels_[name];
  // A driver may leave the last of its compiling to the first launch.
  if (kernel.handle == nullptr) {
    call_->pause_clock(true);
    kernel = compile(name);
  }
  target_.device.launch(
      kernel, Grid::covering(std::min(groups, most_groups) * group_size, group_size), arguments);
  call_->pause_clock(false);
}

void OpTable::add_mover(const char* op, uint64_t dtypes, Launcher launcher,
                        uint32_t abilities) const {
  abi::add_op(setup_, op, dtypes, OC_STRIDED | OC_VALIDATES | abilities,
              [&kernels = kernels_, launch = std::move(launcher)](const abi::Call& call) {
                kernels.serve(call);
                launch(kernels, call);
              });
}

void add_ops(const oc_setup& setup, Target target) {
  static Kernels kernels(std::move(target));
  const OpTable ops(setup, kernels);
  for (const auto add : {add_binary, add_indexing, add_matmul, add_movement, add_random, add_ranges,
                         add_rows, add_unary}) {
    add(ops);
  }
}

}  // namespace opconform::device
