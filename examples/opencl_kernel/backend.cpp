// Attaches the kernels of the file that `source=` names.
#include <opconform/opencl.hpp>

using namespace opconform;

oc_status opconform_backend(const oc_setup* setup) {
  return abi::start(setup, [](const oc_setup& started) {
    device::Device& gpu = device::OpenCl::open(started, "my_kernels", "1.0");
    const device::Program program = gpu.load(started.option(&started, "source"));

    abi::add_op(started, "relu", abi::dtype_set(OC_FLOAT32), 0,
                [&gpu, relu = gpu.kernel(program, "relu")](const abi::Call& call) {
                  const oc_tensor& x = call.input(0);
                  gpu.launch(relu, device::Grid::covering(x.elements, 64),
                             {device::input(x), device::output(call), x.elements});
                });

    abi::add_op(started, "reduce_sum", abi::dtype_set(OC_FLOAT32), 0,
                [&gpu, sum = gpu.kernel(program, "sum")](const abi::Call& call) {
                  const oc_tensor& x = call.input(0);
                  if (call.expected().elements != 1)
                    throw abi::Unsupported("it only adds up a whole tensor");
                  gpu.launch(sum, device::Grid::covering(64, 64),
                             {device::input(x), device::output(call), x.elements});
                });
  });
}
