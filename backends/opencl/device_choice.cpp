#include "device_choice.hpp"

#include <CL/cl_ext.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace opconform::opencl {
namespace {

std::vector<cl::Device> all_devices() {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error& error) {
    if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) throw;
  }
  std::vector<cl::Device> devices;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> found;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &found);
    devices.insert(devices.end(), found.begin(), found.end());
  }
  return devices;
}

bool is_gpu(const cl::Device& device) {
  return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
}

}  // namespace

std::string describe(const cl::Device& device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  return fmt::format("{}, {} {}", device.getInfo<CL_DEVICE_NAME>(),
                     platform.getInfo<CL_PLATFORM_NAME>(), device.getInfo<CL_DRIVER_VERSION>());
}

cl::Device choose_device(const char* wanted) {
  const std::vector<cl::Device> devices = all_devices();
  if (devices.empty()) {
    throw std::runtime_error(
        "there is no OpenCL device: install your GPU's OpenCL driver, or run the kernels on the "
        "CPU with Debian's pocl-opencl-icd");
  }
  if (wanted == nullptr) {
    const auto gpu = std::ranges::find_if(devices, is_gpu);
    return gpu != devices.end() ? *gpu : devices.front();
  }
  const bool by_index = std::strspn(wanted, "0123456789") == std::strlen(wanted);
  std::string listing;
  for (size_t index = 0; index < devices.size(); ++index) {
    const std::string description = describe(devices[index]);
    if (by_index ? std::to_string(index) == wanted
                 : strcasestr(description.c_str(), wanted) != nullptr) {
      return devices[index];
    }
    listing += fmt::format("\n  {}: {}", index, description);
  }
  throw std::runtime_error(
      fmt::format("no OpenCL device matches device={}; the devices are:{}", wanted, listing));
}

}  // namespace opconform::opencl
