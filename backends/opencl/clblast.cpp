#include "backends/opencl/clblast.hpp"

#include <clblast_c.h>

namespace opconform::device {
namespace {

CLBlastTranspose transposition(const Gemm::Operand& operand) {
  return operand.transposed ? CLBlastTransposeYes : CLBlastTransposeNo;
}

size_t size(int64_t value) { return static_cast<size_t>(value); }

/// CLBlast loads vectors, as OpenCL lets it, and a buffer over the worker's memory is only as
/// aligned as that memory. Memory that is aligned stays between its guard pages.
Argument aligned(const Argument& argument, size_t alignment, std::vector<std::byte>& room) {
  if (reinterpret_cast<uintptr_t>(argument.bytes.data()) % alignment == 0) return argument;
  room.resize(argument.bytes.size() + alignment);
  const size_t skip = alignment - reinterpret_cast<uintptr_t>(room.data()) % alignment;
  const auto copy = std::span(room).subspan(skip, argument.bytes.size());
  std::ranges::copy(argument.bytes, copy.begin());
  return {argument.use, copy};
}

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
  const size_t alignment = device_.info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  std::array<std::vector<std::byte>, 3> rooms;
  const Argument left = aligned(gemm.left.memory, alignment, rooms[0]);
  const Argument right = aligned(gemm.right.memory, alignment, rooms[1]);
  const Argument result = aligned(gemm.result, alignment, rooms[2]);
  device_.run({left, right, result}, [&](Device::Handles handles) {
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
  std::memmove(const_cast<std::byte*>(gemm.result.bytes.data()), result.bytes.data(),
               result.bytes.size());
}

}  // namespace opconform::device
