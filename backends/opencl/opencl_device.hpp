#pragma once

#include "device.hpp"

namespace opconform::opencl {

/// Opens the device that the `device` option names, and declares its identity and its limits. It
/// lives as long as the process.
Device& open_device(const oc_setup& setup);

}  // namespace opconform::opencl
