#include <omp.h>

#include <oneapi/dnnl/dnnl_debug.h>

#include "primitives.hpp"

namespace opconform::onednn {
namespace {

int threads(const oc_setup& setup) {
  const char* given = setup.option(&setup, "threads");
  if (given == nullptr) return 1;
  char* end = nullptr;
  const long count = std::strtol(given, &end, 10);
  if (*end != '\0' || count < 1 || count > 1024)
    throw std::runtime_error("threads= takes 1 to 1024");
  return static_cast<int>(count);
}

void declare(const oc_setup& setup) {
  omp_set_num_threads(threads(setup));
  const dnnl::version_t& found = *dnnl::version();
  const std::string version = std::to_string(found.major) + "." + std::to_string(found.minor) +
                              "." + std::to_string(found.patch);
  const std::string device = std::string("cpu, ") + dnnl_cpu_isa2str(dnnl_get_effective_cpu_isa());
  setup.identify(&setup, "onednn", version.c_str(), device.c_str());
  for (const char* kind : {"wrong_shape", "wrong_dtype"}) {
    setup.cannot_check(&setup, kind, "oneDNN's caller describes the result");
  }
  add_activations(setup);
  add_dense(setup);
  add_windows(setup);
}

}  // namespace
}  // namespace opconform::onednn

oc_status opconform_backend(const oc_setup* setup) {
  return opconform::abi::start(setup, opconform::onednn::declare);
}
