// What every op needs to reach a oneDNN primitive.
#pragma once

#include <oneapi/dnnl/dnnl.hpp>
#include <opconform/backend.hpp>

namespace opconform::onednn {

using Dims = dnnl::memory::dims;
using Layout = dnnl::memory::desc;
using Arguments = std::unordered_map<int, dnnl::memory>;

constexpr auto inference = dnnl::prop_kind::forward_inference;
constexpr uint64_t floats = abi::dtype_set(OC_FLOAT32, OC_BFLOAT16);

const dnnl::engine& cpu();

/// Declares an op. One that oneDNN has no implementation for on this CPU is unsupported.
void add_op(const oc_setup& setup, const char* op, uint64_t dtypes, abi::Kernel kernel,
            uint32_t abilities = 0);

/// Declares an op over [batch, channels, ...], with the variant that `in_chosen_format` reads.
void add_image_op(const oc_setup& setup, const char* op, uint64_t dtypes, abi::Kernel kernel);

void support_only(bool condition, const char* reason);

/// A scalar has one axis here.
Dims dims_of(const oc_tensor& tensor);
Dims row_major_strides(const Dims& dims);
dnnl::memory::data_type data_type(oc_dtype dtype);

/// The tensor's own memory, seen with these dims; row-major unless `strides` is given.
dnnl::memory wrap(const oc_tensor& tensor, const Dims& dims, const Dims& strides = {});
dnnl::memory wrap(const oc_tensor& tensor);
/// Output 0, in the expected shape unless `dims` is given.
dnnl::memory result(const abi::Call& call, const Dims& dims = {});

/// The layout of an image that the variant `format` asks for. Each reaches other kernels.
Layout in_chosen_format(const abi::Call& call, const dnnl::memory& image);
/// Lets the primitive choose.
Layout in_any_format(const dnnl::memory& memory);

/// `memory` itself, or oneDNN's copy of it in another layout.
dnnl::memory reordered(dnnl::memory memory, const Layout& layout);

/// Runs a primitive, and reorders what it writes to `destination` if it wants another layout.
void execute(const abi::Call& call, const dnnl::primitive_desc& description, Arguments arguments,
             dnnl::memory destination);

void add_activations(const oc_setup& setup);
void add_dense(const oc_setup& setup);
void add_windows(const oc_setup& setup);

}  // namespace opconform::onednn
