// Attaches the kernel of the file that `source=` names.
#include <opconform/cuda.hpp>

using namespace opconform;

oc_status opconform_backend(const oc_setup* setup) {
  return abi::start(setup, [](const oc_setup& started) {
    device::Device& gpu = device::Cuda::open(started, "my_kernels", "1.0");
    const device::Kernel softmax =
        gpu.kernel(gpu.load(started.option(&started, "source")), "softmax");

    abi::add_op(started, "softmax", abi::dtype_set(OC_FLOAT32), 0,
                [&gpu, softmax](const abi::Call& call) {
                  const oc_tensor& x = call.input(0);
                  const int64_t axis = call.integer("axis", -1);
                  if (axis != -1 && axis != x.rank - 1)
                    throw abi::Unsupported("only the last axis");
                  const int64_t length = x.shape[x.rank - 1];
                  const int64_t rows = length == 0 ? 0 : x.elements / length;
                  gpu.launch(softmax, device::Grid::covering(rows * 64, 64),
                             {device::input(x), device::output(call), length});
                });
  });
}
