#pragma once

#include <CL/opencl.hpp>
#include <string>

namespace opconform::opencl {

/// `wanted` is an index among all devices, or part of a description in any case. If it is null,
/// the choice is the first GPU, else the first device.
cl::Device choose_device(const char* wanted);

/// The device's name, its platform and its driver's version.
std::string describe(const cl::Device& device);

}  // namespace opconform::opencl
