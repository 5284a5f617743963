// A CUDA device for a backend's kernels. It needs the toolkit's headers to build, and links with
// nothing: the driver and NVRTC are loaded at run time.
#pragma once

#include <opconform/device.hpp>
#include <opconform/nvrtc.hpp>

namespace opconform::device {

#define OPCONFORM_DRIVER(name, ...) check(#name, OPCONFORM_FROM(driver_, name)(__VA_ARGS__))

class Cuda final : public Device {
 public:
  /// Opens the device that `device=` names, else the first, and identifies the backend. It makes
  /// the primary context current, which the runtime API and NVIDIA's libraries share. It is never
  /// destroyed: the driver may shut down before statics do.
  static Cuda& open(const oc_setup& setup, const char* name, const char* version) {
    auto* opened = new Cuda(setup);
    setup.identify(&setup, name, version, opened->describe(opened->device_).c_str());
    return *opened;
  }

  Program compile(const std::string& source, const std::string& options) override {
    CUmodule module = nullptr;
    OPCONFORM_DRIVER(cuModuleLoadData, &module,
                     compiler_.compile(source, options, capability(device_)).data());
    return {module};
  }

  /// The kernel must be declared extern "C".
  Kernel kernel(Program program, const std::string& name) override {
    CUfunction function = nullptr;
    check("cuModuleGetFunction for " + name,
          OPCONFORM_FROM(driver_, cuModuleGetFunction)(
              &function, static_cast<CUmodule>(program.handle), name.c_str()));
    return {function};
  }

 private:
  explicit Cuda(const oc_setup& setup) {
    OPCONFORM_DRIVER(cuInit, 0);
    int count = 0;
    OPCONFORM_DRIVER(cuDeviceGetCount, &count);
    std::vector<std::string> descriptions;
    for (int index = 0; index < count; ++index) descriptions.push_back(describe(device_at(index)));
    const char* wanted = setup.option(&setup, "device");
    device_ =
        device_at(static_cast<int>(choose_among(descriptions, "CUDA", wanted ? wanted : "0")));
    CUcontext context = nullptr;
    OPCONFORM_DRIVER(cuDevicePrimaryCtxRetain, &context, device_);
    OPCONFORM_DRIVER(cuCtxSetCurrent, context);
    choose_buffers(setup, true, 1);
    declare_unguarded(setup);
  }

  void check(std::string_view action, CUresult result) const {
    if (result == CUDA_SUCCESS) return;
    const char* name = nullptr;
    OPCONFORM_FROM(driver_, cuGetErrorName)(result, &name);
    throw std::runtime_error(std::string(action) + " gave " +
                             (name ? name : "CUDA error " + std::to_string(result)));
  }

  CUdevice device_at(int index) const {
    CUdevice device = 0;
    OPCONFORM_DRIVER(cuDeviceGet, &device, index);
    return device;
  }

  int capability(CUdevice device) const {
    const auto attribute = [&](CUdevice_attribute which) {
      int value = 0;
      OPCONFORM_DRIVER(cuDeviceGetAttribute, &value, which, device);
      return value;
    };
    return 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
           attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  }

  std::string describe(CUdevice device) const {
    std::array<char, 256> name{};
    OPCONFORM_DRIVER(cuDeviceGetName, name.data(), name.size() - 1, device);
    int version = 0;
    OPCONFORM_DRIVER(cuDriverGetVersion, &version);
    return std::string(name.data()) + ", sm_" + std::to_string(capability(device)) +
           ", driver for CUDA " + std::to_string(version / 1000) + "." +
           std::to_string(version % 1000 / 10) + ", NVRTC " + compiler_.version();
  }

  static CUdeviceptr address_of(void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

  Buffer allocate(size_t size) override {
    CUdeviceptr address = 0;
    OPCONFORM_DRIVER(cuMemAlloc, &address, size);
    return {reinterpret_cast<void*>(address), [release = OPCONFORM_FROM(driver_, cuMemFree)](
                                                  void* own) { release(address_of(own)); }};
  }

  Buffer mirror(Bytes bytes) override {
    Buffer buffer = allocate(bytes.size());
    write(buffer, bytes);
    return buffer;
  }

  Buffer part(const Buffer& whole, size_t offset, size_t /*size*/) override {
    return {whole, static_cast<std::byte*>(whole.get()) + offset};
  }

  /// The copy may return early, and work on a non-blocking stream would not wait for it.
  void write(const Buffer& buffer, Bytes bytes) override {
    OPCONFORM_DRIVER(cuMemcpyHtoD, address_of(buffer.get()), bytes.data(), bytes.size());
    finish();
  }

  void read(const Buffer& buffer, std::span<std::byte> bytes) override {
    OPCONFORM_DRIVER(cuMemcpyDtoH, bytes.data(), address_of(buffer.get()), bytes.size());
  }

  void enqueue(Kernel kernel, const Grid& grid, std::span<const Bytes> values) override {
    parameters_.clear();
    for (const Bytes value : values) parameters_.push_back(const_cast<std::byte*>(value.data()));
    const auto groups = [&](size_t axis) { return static_cast<unsigned>(grid.groups[axis]); };
    const auto items = [&](size_t axis) { return static_cast<unsigned>(grid.items[axis]); };
    OPCONFORM_DRIVER(cuLaunchKernel, static_cast<CUfunction>(kernel.handle), groups(0), groups(1),
                     groups(2), items(0), items(1), items(2), 0, nullptr, parameters_.data(), {});
  }

  void finish() override { check("the device", OPCONFORM_FROM(driver_, cuCtxSynchronize)()); }

  SharedLibrary driver_{{"libcuda.so.1"},
                        "there is no NVIDIA driver; with no such GPU, the opencl backend runs the "
                        "same kernels"};
  Nvrtc compiler_;
  CUdevice device_ = 0;
  std::vector<void*> parameters_;
};

#undef OPCONFORM_DRIVER

}  // namespace opconform::device
