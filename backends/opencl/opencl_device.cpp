#include "opencl_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "device_choice.hpp"
#include "dtypes.hpp"
#include "view.hpp"

namespace opconform::opencl {
namespace {

/// Kernels loop over the work that is beyond their grid. PoCL compiles a kernel a second time for
/// a grid of 65,535 work-items or more.
constexpr int64_t most_groups = 65'534 / group_size;

/// OpenCL's own exceptions name only the function that failed.
auto with_error_codes(const auto& action) {
  try {
    return action();
  } catch (const cl::BuildError& error) {
    throw std::runtime_error("a kernel does not compile: " + error.getBuildLog().at(0).second);
  } catch (const cl::Error& error) {
    throw std::runtime_error(fmt::format("{} gave OpenCL error {}", error.what(), error.err()));
  }
}

class OpenClDevice final : public Device {
 public:
  explicit OpenClDevice(const cl::Device& device)
      : device_(device), context_(device), queue_(context_, device) {}

  void declare(const oc_setup& setup) const {
    setup.identify(&setup, "opencl", OPCONFORM_KERNELS_VERSION, describe(device_).c_str());
    if (!has_float32(CL_FP_DENORM)) setup.allow(&setup, "flush_subnormals");
    // OpenCL's limit is 2.5.
    if (!has_float32(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)) setup.allow(&setup, "ulps:div=3");
    if ((device_.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0) {
      for (const char* kind : {"out_of_bounds", "input_modified"}) {
        setup.cannot_check(&setup, kind, "the device may work on copies of the guarded buffers");
      }
    }
  }

  uint64_t arithmetic_dtypes() const override {
    const bool has_float64 = device_.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0;
    return has_float64 ? OC_EVERY_DTYPE : ~abi::dtype_set(OC_FLOAT64);
  }

  void launch(const KernelName& name, int64_t groups,
              std::initializer_list<Argument> arguments) override {
    if (groups == 0) return;
    with_error_codes([&] {
      cl::Kernel& kernel = compiled(name);
      const std::vector<Binding> bindings = bind(kernel, arguments);
      const auto items = static_cast<size_t>(std::min(groups, most_groups) * group_size);
      queue_.enqueueNDRangeKernel(kernel, cl::NullRange, items, static_cast<size_t>(group_size));
      for (const Binding& binding : bindings) {
        if (!binding.written) continue;
        queue_.enqueueReadBuffer(binding.buffer, CL_FALSE, 0, binding.size, binding.memory);
      }
      queue_.finish();
    });
  }

 private:
  struct Binding {
    void* memory;
    size_t size;
    cl::Buffer buffer;
    bool written = false;
  };

  bool has_float32(cl_device_fp_config feature) const {
    return (device_.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & feature) != 0;
  }

  cl::Program build(const KernelName& name) const {
    cl::Program program(context_, program_text("opencl_dialect.cl", name.file, name.arithmetic));
    program.build(has_float32(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
                      ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                      : "-cl-std=CL1.2 -w");
    return program;
  }

  cl::Kernel& compiled(const KernelName& name) {
    cl::Kernel& kernel = kernels_[name];
    if (kernel() != nullptr) return kernel;
    cl::Program& program = programs_[{name.file, name.arithmetic}];
    if (program() == nullptr) program = build(name);
    kernel = cl::Kernel(program, fmt::format("{}_kernel", name.function).c_str());
    return kernel;
  }

  /// Buffers wrap the worker's memory, so a CPU device runs between its guard pages. An input and
  /// the output that replaces it share one buffer.
  std::vector<Binding> bind(cl::Kernel& kernel, std::initializer_list<Argument> arguments) const {
    std::vector<Binding> bindings;
    cl_uint index = 0;
    for (const auto& [use, bytes] : arguments) {
      void* memory = const_cast<std::byte*>(bytes.data());
      if (use == Argument::Use::value) {
        kernel.setArg(index++, bytes.size(), memory);
      } else if (bytes.empty()) {
        kernel.setArg(index++, cl::Buffer());
      } else {
        auto binding = std::ranges::find(bindings, memory, &Binding::memory);
        if (binding == bindings.end()) {
          cl::Buffer buffer(context_, CL_MEM_USE_HOST_PTR, bytes.size(), memory);
          bindings.push_back({memory, bytes.size(), std::move(buffer)});
          binding = std::prev(bindings.end());
        }
        binding->written |= use == Argument::Use::written;
        kernel.setArg(index++, binding->buffer);
      }
    }
    return bindings;
  }

  cl::Device device_;
  cl::Context context_;
  cl::CommandQueue queue_;
  std::map<std::pair<std::string_view, Arithmetic>, cl::Program> programs_;
  std::map<KernelName, cl::Kernel> kernels_;
};

}  // namespace

Device& open_device(const oc_setup& setup) {
  return *with_error_codes([&] {
    // Never destroyed: a driver may shut down before the destructors of statics run.
    auto* device = new OpenClDevice(choose_device(setup.option(&setup, "device")));
    device->declare(setup);
    return device;
  });
}

}  // namespace opconform::opencl
