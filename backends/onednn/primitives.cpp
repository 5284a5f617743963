#include "primitives.hpp"

namespace opconform::onednn {
namespace {

using Tag = dnnl::memory::format_tag;

dnnl::stream& stream() {
  static dnnl::stream in_order(cpu());
  return in_order;
}

/// oneDNN defines a tensor of no elements only as an empty batch.
void support_only_empty_batches(const oc_call& call) {
  for (const oc_tensor* tensor : std::span(call.inputs, static_cast<size_t>(call.input_count))) {
    if (tensor == nullptr) continue;
    support_only(tensor->rank <= DNNL_MAX_NDIMS, "more than 12 axes");
    const bool may_be_batch = tensor == call.inputs[0] && call.expected[0]->elements == 0;
    for (int axis = may_be_batch ? 1 : 0; axis < tensor->rank; ++axis) {
      support_only(tensor->shape[axis] > 0, "an empty axis other than the batch");
    }
  }
}

}  // namespace

const dnnl::engine& cpu() {
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

void add_op(const oc_setup& setup, const char* op, uint64_t dtypes, abi::Kernel kernel,
            uint32_t abilities) {
  abi::add_op(setup, op, dtypes, abilities, [run = std::move(kernel)](const abi::Call& call) {
    call.expected();  // It refuses a replayed call that is invalid.
    support_only_empty_batches(call.raw());
    try {
      run(call);
    } catch (const dnnl::error& error) {
      support_only(error.status != dnnl_unimplemented, "oneDNN has no implementation for this CPU");
      if (error.status == dnnl_invalid_arguments) throw abi::Refused(error.what());
      throw;
    }
  });
}

void add_image_op(const oc_setup& setup, const char* op, uint64_t dtypes, abi::Kernel kernel) {
  add_op(setup, op, dtypes, std::move(kernel));
  setup.add_variant(&setup, op, "format", "plain,channels_last,blocked");
}

void support_only(bool condition, const char* reason) {
  if (!condition) throw abi::Unsupported(reason);
}

Dims dims_of(const oc_tensor& tensor) {
  return tensor.rank == 0 ? Dims{1} : Dims(tensor.shape, tensor.shape + tensor.rank);
}

Dims row_major_strides(const Dims& dims) {
  Dims strides(dims.size(), 1);
  for (size_t axis = dims.size() - 1; axis > 0; --axis)
    strides[axis - 1] = strides[axis] * dims[axis];
  return strides;
}

dnnl::memory::data_type data_type(oc_dtype dtype) {
  using enum dnnl::memory::data_type;
  support_only(dtype == OC_FLOAT32 || dtype == OC_BFLOAT16 || dtype == OC_INT8 || dtype == OC_UINT8,
               "oneDNN lacks the dtype of an operand");
  return dtype == OC_FLOAT32 ? f32 : dtype == OC_BFLOAT16 ? bf16 : dtype == OC_INT8 ? s8 : u8;
}

dnnl::memory wrap(const oc_tensor& tensor, const Dims& dims, const Dims& strides) {
  return {{dims, data_type(tensor.dtype), strides.empty() ? row_major_strides(dims) : strides},
          cpu(),
          const_cast<void*>(tensor.data)};
}

dnnl::memory wrap(const oc_tensor& tensor) { return wrap(tensor, dims_of(tensor)); }

dnnl::memory result(const abi::Call& call, const Dims& dims) {
  oc_tensor tensor = call.expected();
  tensor.data = call.output(tensor.dtype, abi::shape(tensor));
  return wrap(tensor, dims.empty() ? dims_of(tensor) : dims);
}

Layout in_chosen_format(const abi::Call& call, const dnnl::memory& image) {
  const Layout plain = image.get_desc();
  const size_t rank = plain.dims().size();
  support_only(rank >= 2 && rank <= 5, "an image has 2 to 5 axes");
  const std::string_view format = call.variant("format").text;
  if (format == "plain" || rank == 2) return plain;
  constexpr std::array channels_last{Tag::nwc, Tag::nhwc, Tag::ndhwc};
  constexpr std::array blocked{Tag::nCw8c, Tag::nChw8c, Tag::nCdhw8c};
  return {plain.dims(), plain.data_type(),
          (format == "blocked" ? blocked : channels_last)[rank - 3]};
}

Layout in_any_format(const dnnl::memory& memory) {
  return {memory.get_desc().dims(), memory.get_desc().data_type(), Tag::any};
}

dnnl::memory reordered(dnnl::memory memory, const Layout& layout) {
  if (memory.get_desc() == layout) return memory;
  dnnl::memory copy(layout, cpu());
  dnnl::reorder(memory, copy).execute(stream(), memory, copy);
  return copy;
}

void execute(const abi::Call& call, const dnnl::primitive_desc& description, Arguments arguments,
             dnnl::memory destination) {
  call.raw().explain(&call.raw(), OC_OK, description.impl_info_str());
  const bool direct = description.dst_desc() == destination.get_desc();
  dnnl::memory written = direct ? destination : dnnl::memory(description.dst_desc(), cpu());
  arguments.emplace(DNNL_ARG_DST, written);
  dnnl::primitive(description).execute(stream(), arguments);
  if (!direct) dnnl::reorder(written, destination).execute(stream(), written, destination);
  stream().wait();
}

}  // namespace opconform::onednn
