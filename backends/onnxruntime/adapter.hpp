// The entry to the adapter module, which the loader opens once ONNX Runtime is in the process.
#pragma once

#include <opconform/backend.h>

struct OrtApiBase;

extern "C" __attribute__((visibility("default"))) oc_status
opconform_onnxruntime_adapter(const oc_setup* setup, const OrtApiBase* library);
