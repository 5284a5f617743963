#include "backends/opencl/clblast.hpp"

#include <clblast_c.h>

namespace opconform::device {
namespace {

CLBlastTranspose transposition(const Gemm::Operand& operand) {
  return operand.transposed ? CLBlastTransposeYes : CLBlastTransposeNo;
}

size_t size(int64_t value) { return static_cast<size_t>(value); }

/// The batched routine has kernels of its own, so a single product goes to the plain one.
template <class Real>
CLBlastStatusCode call_routine(auto single, auto batched, const Gemm& gemm, Device::Handles handles,
                               cl_command_queue queue) {
  const auto memory = [&](size_t index) { return static_cast<cl_mem>(handles[index]); };
  const auto call = [&](auto routine, auto... operands) {
    return routine(CLBlastLayoutRowMajor, transposition(gemm.left), transposition(gemm.right),
                   size(gemm.rows), size(gemm.columns), size(gemm.depth),
                   static_cast<Real>(gemm.alpha), operands..., &queue, nullptr);
  };
  const auto beta = static_cast<Real>(gemm.beta);
  constexpr size_t start = 0;
  if (gemm.batch == 1) {
    return call(single, memory(0), start, size(gemm.left.leading), memory(1), start,
                size(gemm.right.leading), beta, memory(2), start, size(gemm.columns));
  }
  return call(batched, memory(0), start, size(gemm.left.leading), size(gemm.left.batch_stride),
              memory(1), start, size(gemm.right.leading), size(gemm.right.batch_stride), beta,
              memory(2), start, size(gemm.columns), size(gemm.rows * gemm.columns),
              size(gemm.batch));
}

}  // namespace

void ClBlast::multiply(const abi::Call& call, const Gemm& gemm) {
  if (!library_) {
    library_ =
        load_vendor([] { return SharedLibrary({"libclblast.so.1"}, "CLBlast is not installed"); });
  }
  if (gemm.depth == 0) throw abi::Unsupported("CLBlast takes no dimension of 0");
  // Any call may be the first to need one of its kernels.
  call.pause_clock(true);
  device_.run({gemm.left.memory, gemm.right.memory, gemm.result}, [&](Device::Handles handles) {
    const CLBlastStatusCode status =
        gemm.dtype == OC_FLOAT32
            ? call_routine<float>(OPCONFORM_FROM(*library_, CLBlastSgemm),
                                  OPCONFORM_FROM(*library_, CLBlastSgemmStridedBatched), gemm,
                                  handles, device_.queue())
            : call_routine<double>(OPCONFORM_FROM(*library_, CLBlastDgemm),
                                   OPCONFORM_FROM(*library_, CLBlastDgemmStridedBatched), gemm,
                                   handles, device_.queue());
    if (status != CLBlastSuccess) {
      throw std::runtime_error("CLBlast gave status " + std::to_string(status));
    }
  });
}

}  // namespace opconform::device
