#include <opconform/cuda.hpp>

#include "backends/cuda/vendor.hpp"
#include "backends/device/kernels.hpp"

namespace opconform::device {
namespace {

bool wants_tf32(const oc_setup& setup) {
  const char* given = setup.option(&setup, "tf32");
  const std::string_view choice = given != nullptr ? given : "0";
  if (choice != "0" && choice != "1") throw std::runtime_error("tf32= takes 0 or 1");
  return choice == "1";
}

void declare(const oc_setup& setup) {
  const bool tf32 = wants_tf32(setup);
  Cuda& device = Cuda::open(setup, "cuda", OPCONFORM_KERNELS_VERSION);
  static const auto cublas = make_cublas(device, tf32);
  static const auto curand = make_curand(device);
  add_ops(setup,
          {.device = device, .dialect = cuda_dialect(), .libraries = {cublas.get(), curand.get()}});
}

}  // namespace
}  // namespace opconform::device

oc_status opconform_backend(const oc_setup* setup) {
  return opconform::abi::start(setup, opconform::device::declare);
}
