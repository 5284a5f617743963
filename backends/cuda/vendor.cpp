#include "backends/cuda/vendor.hpp"

#include <cublas_v2.h>
#include <curand.h>

#include <opconform/nvrtc.hpp>
#include <optional>

namespace opconform::device {
namespace {

/// Success is zero in both libraries.
void check(const char* function, int status) {
  if (status != 0) throw std::runtime_error(function + (" gave status " + std::to_string(status)));
}

#define CHECKED(name, ...) check(#name, OPCONFORM_FROM(*library_, name)(__VA_ARGS__))

cudaDataType data_type(oc_dtype dtype) {
  if (dtype == OC_FLOAT16) return CUDA_R_16F;
  if (dtype == OC_BFLOAT16) return CUDA_R_16BF;
  return dtype == OC_FLOAT32 ? CUDA_R_32F : CUDA_R_64F;
}

cublasOperation_t operation(const Gemm::Operand& operand) {
  return operand.transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
}

class CuBlas final : public MatrixLibrary {
 public:
  CuBlas(Device& device, bool tf32) : device_(device), tf32_(tf32) {}

  const char* name() const override { return "cublas"; }

  uint64_t dtypes() const override {
    return abi::dtype_set(OC_FLOAT16, OC_BFLOAT16, OC_FLOAT32, OC_FLOAT64);
  }

  void multiply(const abi::Call& call, const Gemm& gemm) override {
    if (!library_) start(call);
    if (gemm.dtype == OC_FLOAT64) return multiply_in<double>(CUBLAS_COMPUTE_64F, gemm);
    const bool cuts = tf32_ && gemm.dtype == OC_FLOAT32;
    multiply_in<float>(cuts ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F, gemm);
  }

 private:
  void start(const abi::Call& call) {
    call.pause_clock(true);
    library_ = load_vendor([] { return toolkit_library("libcublas", {CUBLAS_VER_MAJOR, 12}); });
    CHECKED(cublasCreate, &handle_);
    // Otherwise it may add up the parts of a split sum in a 16-bit result's own dtype.
    CHECKED(cublasSetMathMode, handle_, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    call.pause_clock(false);
  }

  /// cuBLAS is column-major, so it is asked for the transpose: right' left'.
  template <class Real>
  void multiply_in(cublasComputeType_t arithmetic, const Gemm& gemm) {
    const auto alpha = static_cast<Real>(gemm.alpha);
    const auto beta = static_cast<Real>(gemm.beta);
    const cudaDataType type = data_type(gemm.dtype);
    const Gemm::Operand& first = gemm.right;
    const Gemm::Operand& second = gemm.left;
    device_.run({first.memory, second.memory, gemm.result}, [&](Device::Handles memory) {
      CHECKED(cublasGemmStridedBatchedEx_64, handle_, operation(first), operation(second),
              gemm.columns, gemm.rows, gemm.depth, &alpha, memory[0], type, first.leading,
              first.batch_stride, memory[1], type, second.leading, second.batch_stride, &beta,
              memory[2], type, gemm.columns, gemm.rows * gemm.columns, gemm.batch, arithmetic,
              CUBLAS_GEMM_DEFAULT);
    });
  }

  Device& device_;
  bool tf32_;
  std::optional<SharedLibrary> library_;
  cublasHandle_t handle_ = nullptr;
};

class CuRand final : public RandomLibrary {
 public:
  explicit CuRand(Device& device) : device_(device) {}

  const char* name() const override { return "curand"; }

  std::vector<std::byte> draw(Law law, bool wide, uint64_t seed, int64_t count) override {
    if (!library_) {
      library_ = load_vendor([] { return toolkit_library("libcurand", {CURAND_VER_MAJOR}); });
      CHECKED(curandCreateGenerator, &generator_, CURAND_RNG_PSEUDO_PHILOX4_32_10);
    }
    CHECKED(curandSetPseudoRandomGeneratorSeed, generator_, seed);
    CHECKED(curandSetGeneratorOffset, generator_, 0);
    // It makes normal samples only in pairs.
    const auto drawn = static_cast<size_t>(law == Law::normal ? count + count % 2 : count);
    std::vector<std::byte> samples(drawn * (wide ? sizeof(double) : sizeof(float)));
    device_.run({{Argument::Use::written, samples}}, [&](Device::Handles memory) {
      auto* doubles = static_cast<double*>(memory[0]);
      auto* singles = static_cast<float*>(memory[0]);
      if (law == Law::uniform) {
        wide ? CHECKED(curandGenerateUniformDouble, generator_, doubles, drawn)
             : CHECKED(curandGenerateUniform, generator_, singles, drawn);
      } else {
        wide ? CHECKED(curandGenerateNormalDouble, generator_, doubles, drawn, 0, 1)
             : CHECKED(curandGenerateNormal, generator_, singles, drawn, 0, 1);
      }
    });
    return samples;
  }

 private:
  Device& device_;
  std::optional<SharedLibrary> library_;
  curandGenerator_t generator_ = nullptr;
};

}  // namespace

std::unique_ptr<MatrixLibrary> make_cublas(Device& device, bool tf32) {
  return std::make_unique<CuBlas>(device, tf32);
}

std::unique_ptr<RandomLibrary> make_curand(Device& device) {
  return std::make_unique<CuRand>(device);
}

}  // namespace opconform::device
