// An OpenCL 1.2 device for a backend's kernels. Link with -lOpenCL.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <opconform/device.hpp>

namespace opconform::device {

class OpenCl final : public Device {
 public:
  /// Opens the device that `device=` names, else the first GPU, else the first device, and
  /// identifies the backend. It is never destroyed: a driver may shut down before statics do.
  static OpenCl& open(const oc_setup& setup, const char* name, const char* version) {
    auto* opened = new OpenCl(setup, choose(setup.option(&setup, "device")));
    setup.identify(&setup, name, version, describe(opened->device_).c_str());
    return *opened;
  }

  cl_command_queue queue() const { return queue_; }

  template <class T>
  T info(cl_device_info what) const {
    return info<T>(device_, what);
  }

  Program compile(const std::string& source, const std::string& options) override {
    const char* text = source.c_str();
    cl_program program = create("clCreateProgramWithSource", clCreateProgramWithSource, context_,
                                1U, &text, nullptr);
    const cl_int error = clBuildProgram(program, 1, &device_, options.c_str(), nullptr, nullptr);
    if (error == CL_BUILD_PROGRAM_FAILURE) {
      throw std::runtime_error(
          "a kernel does not compile: " +
          text_of(clGetProgramBuildInfo, program, device_, cl_uint{CL_PROGRAM_BUILD_LOG}));
    }
    check("clBuildProgram", error);
    return {program};
  }

  Kernel kernel(Program program, const std::string& name) override {
    return {create("clCreateKernel for " + name, clCreateKernel,
                   static_cast<cl_program>(program.handle), name.c_str())};
  }

 private:
  OpenCl(const oc_setup& setup, cl_device_id device)
      : device_(device),
        context_(
            create("clCreateContext", clCreateContext, nullptr, 1U, &device_, nullptr, nullptr)),
        queue_(create("clCreateCommandQueue", clCreateCommandQueue, context_, device_, 0U)) {
    // A CPU device runs in the worker's own memory, whose guard pages see stray reads too.
    const bool on_host = has_type(device_, CL_DEVICE_TYPE_CPU);
    choose_buffers(setup, !on_host, info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
    if (!on_host) declare_unguarded(setup);
  }

  static void check(std::string_view action, cl_int error) {
    if (error == CL_SUCCESS) return;
    throw std::runtime_error(std::string(action) + " gave OpenCL error " + std::to_string(error));
  }

  /// Calls a function whose last argument receives its error.
  template <class Function, class... Values>
  static auto create(std::string_view action, Function function, Values... values)
      -> std::invoke_result_t<Function, Values..., cl_int*> {
    cl_int error = CL_SUCCESS;
    auto* made = function(values..., &error);
    check(action, error);
    return made;
  }

  template <class T>
  static T info(cl_device_id device, cl_device_info what) {
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
    check("clGetDeviceInfo", clGetDeviceInfo(device, what, sizeof(T), &value, nullptr));
    return value;
  }

  static std::string text_of(auto query, auto... subject) {
    size_t size = 0;
    check("a query", query(subject..., 0, nullptr, &size));
    std::vector<char> text(size + 1);
    check("a query", query(subject..., size, text.data(), nullptr));
    return text.data();
  }

  static bool has_type(cl_device_id device, cl_device_type type) {
    return (info<cl_device_type>(device, CL_DEVICE_TYPE) & type) != 0;
  }

  static std::string describe(cl_device_id device) {
    return text_of(clGetDeviceInfo, device, cl_uint{CL_DEVICE_NAME}) + ", " +
           text_of(clGetPlatformInfo, info<cl_platform_id>(device, CL_DEVICE_PLATFORM),
                   cl_uint{CL_PLATFORM_NAME}) +
           " " + text_of(clGetDeviceInfo, device, cl_uint{CL_DRIVER_VERSION});
  }

  /// Having nothing to list is an error to OpenCL, and an empty list here.
  template <class Item>
  static std::vector<Item> list_of(auto query, auto... subject) {
    cl_uint count = 0;
    if (query(subject..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
    std::vector<Item> items(count);
    check("listing devices", query(subject..., count, items.data(), nullptr));
    return items;
  }

  static cl_device_id choose(const char* wanted) {
    std::vector<cl_device_id> devices;
    std::vector<std::string> descriptions;
    for (cl_platform_id platform : list_of<cl_platform_id>(clGetPlatformIDs)) {
      for (cl_device_id device :
           list_of<cl_device_id>(clGetDeviceIDs, platform, cl_device_type{CL_DEVICE_TYPE_ALL})) {
        devices.push_back(device);
        descriptions.push_back(describe(device));
      }
    }
    if (devices.empty()) {
      throw std::runtime_error(
          "there is no OpenCL device: install your GPU's OpenCL driver, or run the kernels on the "
          "CPU with Debian's pocl-opencl-icd");
    }
    if (wanted != nullptr) return devices[choose_among(descriptions, "OpenCL", wanted)];
    const auto gpu = std::ranges::find_if(
        devices, [](cl_device_id device) { return has_type(device, CL_DEVICE_TYPE_GPU); });
    return gpu != devices.end() ? *gpu : devices.front();
  }

  static cl_mem memory_of(const Buffer& buffer) { return static_cast<cl_mem>(buffer.get()); }

  Buffer make_buffer(cl_mem_flags flags, size_t size, void* host) const {
    return {create("clCreateBuffer", clCreateBuffer, context_, flags, size, host),
            clReleaseMemObject};
  }

  Buffer allocate(size_t size) override { return make_buffer(CL_MEM_READ_WRITE, size, nullptr); }

  Buffer mirror(Bytes bytes) override {
    return make_buffer(CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes.size(),
                       const_cast<std::byte*>(bytes.data()));
  }

  Buffer part(const Buffer& whole, size_t offset, size_t size) override {
    const cl_buffer_region region{offset, size};
    return {create("clCreateSubBuffer", clCreateSubBuffer, memory_of(whole),
                   cl_mem_flags{CL_MEM_READ_WRITE}, cl_uint{CL_BUFFER_CREATE_TYPE_REGION}, &region),
            clReleaseMemObject};
  }

  void write(const Buffer& buffer, Bytes bytes) override {
    check("clEnqueueWriteBuffer", clEnqueueWriteBuffer(queue_, memory_of(buffer), CL_TRUE, 0,
                                                       bytes.size(), bytes.data(), 0, {}, {}));
  }

  void read(const Buffer& buffer, std::span<std::byte> bytes) override {
    check("clEnqueueReadBuffer", clEnqueueReadBuffer(queue_, memory_of(buffer), CL_TRUE, 0,
                                                     bytes.size(), bytes.data(), 0, {}, {}));
  }

  void enqueue(Kernel kernel, const Grid& grid, std::span<const Bytes> values) override {
    auto* function = static_cast<cl_kernel>(kernel.handle);
    cl_uint index = 0;
    for (const Bytes value : values) {
      check("clSetKernelArg", clSetKernelArg(function, index++, value.size(), value.data()));
    }
    std::array<size_t, 3> all{};
    std::ranges::transform(grid.groups, grid.items, all.begin(), std::multiplies());
    check("clEnqueueNDRangeKernel", clEnqueueNDRangeKernel(queue_, function, 3, nullptr, all.data(),
                                                           grid.items.data(), 0, {}, {}));
  }

  void finish() override { check("clFinish", clFinish(queue_)); }

  cl_device_id device_;
  cl_context context_;
  cl_command_queue queue_;
};

}  // namespace opconform::device
