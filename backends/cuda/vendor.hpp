// NVIDIA's libraries. Each is loaded by the first call that needs it.
#pragma once

#include "backends/device/libraries.hpp"

namespace opconform::device {

/// `tf32` lets it cut float32 factors to 11 bits, and declares no allowance for that.
std::unique_ptr<MatrixLibrary> make_cublas(Device& device, bool tf32);

std::unique_ptr<RandomLibrary> make_curand(Device& device);

}  // namespace opconform::device
