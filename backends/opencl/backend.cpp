#include "backends/device/kernels.hpp"
#include "backends/opencl/clblast.hpp"

namespace opconform::device {
namespace {

void declare(const oc_setup& setup) {
  OpenCl& device = OpenCl::open(setup, "opencl", OPCONFORM_KERNELS_VERSION);
  static ClBlast clblast(device);
  Target target{.device = device,
                .dialect = {"opencl_dialect.cl", "-cl-std=CL1.2 -w"},
                .libraries = {&clblast}};

  const auto float32 = device.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG);
  if ((float32 & CL_FP_DENORM) == 0) setup.allow(&setup, "flush_subnormals");
  if ((float32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
    target.dialect.options += " -cl-fp32-correctly-rounded-divide-sqrt";
  } else {
    setup.allow(&setup, "ulps:div=3");  // OpenCL's limit is 2.5.
  }
  if (device.info<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) == 0) {
    target.arithmetic_dtypes &= ~abi::dtype_set(OC_FLOAT64);
  }
  add_ops(setup, std::move(target));
}

}  // namespace
}  // namespace opconform::device

oc_status opconform_backend(const oc_setup* setup) {
  return opconform::abi::start(setup, opconform::device::declare);
}
