#include "opencl_device.hpp"
#include "ops.hpp"

oc_status opconform_backend(const oc_setup* setup) {
  using namespace opconform::opencl;
  return opconform::abi::start(setup, [](const oc_setup& started) {
    const OpTable ops(started, open_device(started));
    add_elementwise(ops);
    add_matmul(ops);
    add_movement(ops);
    add_random(ops);
    add_ranges(ops);
    add_reductions(ops);
  });
}
