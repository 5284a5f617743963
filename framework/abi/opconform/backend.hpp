// Optional C++ conveniences over backend.h: typed views of a call, and exceptions for statuses.
#pragma once

#include <opconform/backend.h>

#include <cstdint>
#include <exception>
#include <functional>
#include <list>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace opconform::abi {

/// Thrown by a kernel for OC_UNSUPPORTED.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Thrown by a kernel for OC_REFUSED. Any other exception is OC_FAILED.
struct Refused : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Thrown by a kernel for OC_OUT_OF_BOUNDS.
struct OutOfBounds : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Thrown by a kernel for OC_INPUT_MODIFIED.
struct InputModified : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using Extents = std::span<const int64_t>;

inline Extents shape(const oc_tensor& tensor) {
  return {tensor.shape, static_cast<size_t>(tensor.rank)};
}

inline Extents strides(const oc_tensor& tensor) {
  return {tensor.strides, static_cast<size_t>(tensor.rank)};
}

/// The elements of a row-major tensor whose dtype is T.
template <class T>
std::span<const T> values(const oc_tensor& tensor) {
  return {static_cast<const T*>(tensor.data), static_cast<size_t>(tensor.elements)};
}

template <class... Dtypes>
constexpr uint64_t dtype_set(Dtypes... dtypes) {
  return (OC_DTYPE_BIT(dtypes) | ...);
}

class Call {
 public:
  explicit Call(const oc_call& call) : call_(call) {}

  const oc_call& raw() const { return call_; }

  /// Null if the input is omitted.
  const oc_tensor* optional_input(int index) const {
    return index < call_.input_count ? call_.inputs[index] : nullptr;
  }

  const oc_tensor& input(int index) const {
    if (const oc_tensor* tensor = optional_input(index)) return *tensor;
    throw Refused("input " + std::to_string(index) + " is missing");
  }

  const oc_tensor& expected(int index = 0) const {
    if (index >= call_.expected_count) throw Refused("the call is invalid");
    return *call_.expected[index];
  }

  /// Null if the case does not set it.
  const oc_attribute* attribute(const char* name) const {
    return oc_find(call_.attributes, call_.attribute_count, name);
  }

  int64_t integer(const char* name, int64_t otherwise) const {
    const oc_attribute* found = attribute(name);
    return found ? found->ints[0] : otherwise;
  }

  double real(const char* name, double otherwise) const {
    const oc_attribute* found = attribute(name);
    return found ? found->floats[0] : otherwise;
  }

  std::string_view text(const char* name, std::string_view otherwise) const {
    const oc_attribute* found = attribute(name);
    return found ? found->text : otherwise;
  }

  oc_dtype dtype(const char* name, oc_dtype otherwise) const {
    const oc_attribute* found = attribute(name);
    return found ? oc_dtype_named(found->text) : otherwise;
  }

  /// Empty if the case does not set it.
  Extents integers(const char* name) const {
    const oc_attribute* found = attribute(name);
    return found ? Extents(found->ints, static_cast<size_t>(found->count)) : Extents();
  }

  /// `name` must have been declared for this op.
  const oc_attribute& variant(const char* name) const {
    return *oc_find(call_.variants, call_.variant_count, name);
  }

  template <class T = void>
  T* output(oc_dtype dtype, Extents extents, int index = 0) const {
    void* memory =
        call_.output(&call_, index, dtype, static_cast<int32_t>(extents.size()), extents.data());
    if (memory == nullptr) throw Refused("the output's shape is impossible");
    return static_cast<T*>(memory);
  }

  /// Says whether the kernel is compiling, which must not be taken for a hang.
  void pause_clock(bool paused) const {
    if (call_.struct_size >= sizeof(oc_call)) call_.pause_clock(&call_, paused ? 1 : 0);
  }

 private:
  const oc_call& call_;
};

using Kernel = std::function<void(const Call&)>;

/// Declares an op whose kernel reports trouble by throwing.
inline void add_op(const oc_setup& setup, const char* op, uint64_t dtypes, uint32_t abilities,
                   Kernel kernel) {
  static std::list<Kernel> kernels;
  const oc_kernel run = [](const oc_call* call, void* state) {
    try {
      (*static_cast<Kernel*>(state))(Call(*call));
      return OC_OK;
    } catch (const Unsupported& error) {
      return call->explain(call, OC_UNSUPPORTED, error.what());
    } catch (const Refused& error) {
      return call->explain(call, OC_REFUSED, error.what());
    } catch (const OutOfBounds& error) {
      return call->explain(call, OC_OUT_OF_BOUNDS, error.what());
    } catch (const InputModified& error) {
      return call->explain(call, OC_INPUT_MODIFIED, error.what());
    } catch (const std::exception& error) {
      return call->explain(call, OC_FAILED, error.what());
    }
  };
  setup.add_op(&setup, op, dtypes, abilities, run, &kernels.emplace_back(std::move(kernel)));
}

/// Runs the body of opconform_backend(); an exception becomes the reason it cannot start.
template <class Declare>
oc_status start(const oc_setup* setup, Declare declare) {
  try {
    declare(*setup);
    return OC_OK;
  } catch (const std::exception& error) {
    return setup->fail(setup, error.what());
  }
}

}  // namespace opconform::abi
