// A vendor's kernels, which the variant `library` chooses instead of ours.
#pragma once

#include <opconform/device.hpp>
#include <opconform/shared_library.hpp>

namespace opconform::device {

/// result = alpha * left right + beta * result, over row-major matrices, as BLAS defines it.
struct Gemm {
  struct Operand {
    Argument memory;
    bool transposed;
    int64_t leading;  ///< The stride between its stored rows.
    int64_t batch_stride;
  };

  oc_dtype dtype;
  int64_t batch;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  double alpha;
  double beta;
  Operand left;
  Operand right;
  Argument result;  ///< Dense, and not empty.
};

class MatrixLibrary {
 public:
  virtual ~MatrixLibrary() = default;
  virtual const char* name() const = 0;
  virtual uint64_t dtypes() const = 0;
  virtual void multiply(const abi::Call& call, const Gemm& gemm) = 0;
};

enum class Law { uniform, normal };

class RandomLibrary {
 public:
  virtual ~RandomLibrary() = default;
  virtual const char* name() const = 0;
  /// At least `count` floats, or doubles if `wide`: uniform on (0, 1], or standard normal.
  virtual std::vector<std::byte> draw(Law law, bool wide, uint64_t seed, int64_t count) = 0;
};

struct Libraries {
  MatrixLibrary* matrix;
  RandomLibrary* random = nullptr;  ///< Null if the vendor has none.
};

inline bool uses_library(const abi::Call& call) {
  const oc_attribute* chosen = oc_find(call.raw().variants, call.raw().variant_count, "library");
  return chosen != nullptr && std::string_view(chosen->text) != "own";
}

/// A machine without a vendor's library still judges our kernels, and the report says what it
/// lacks.
inline SharedLibrary load_vendor(const auto& load) {
  try {
    return load();
  } catch (const std::runtime_error& error) {
    const std::string reason = error.what();
    throw abi::Unsupported(reason.substr(0, reason.find('\n')));
  }
}

}  // namespace opconform::device
