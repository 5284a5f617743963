#include "backends/onnxruntime/node_runner.hpp"

#include <algorithm>
#include <cstring>

#include "backends/onnxruntime/element_types.hpp"
#include "framework/onnx/packing.hpp"

namespace opconform::onnxruntime {
namespace {

struct Lack {
  std::string_view message;
  const char* reason;
};

/// Errors that mean a missing kernel or form. They share their codes with real refusals.
constexpr Lack lacks[] = {
    {"Could not find an implementation for", "no kernel for these dtypes at this opset"},
    {"Failed to find kernel for", "no kernel for these dtypes at this opset"},
    {"fallback to CPU EP has been explicitly disabled", "the provider would fall back to the CPU"},
    {"Type Error: Type 'tensor(", "the op does not take these dtypes at this opset"},
    {"is not currently registered or supported", "the runtime has no tensors of this dtype"},
    {"Unsupported pooling size", "no kernel pools more than three axes"},
    {"Unsupported kernel dimension", "no kernel pools more than three axes"},
    {"' mode only supports", "no kernel interpolates along these axes"},
    {"Unsupported value attribute datatype", "no kernel fills a tensor of this dtype"},
    {"data type is not supported with Scatter", "no kernel for this reduction in this dtype"},
    {"Unrecognized attribute", "the op lacks an attribute at this opset"},
    // For want of a float16 kernel it tries float32 between casts, whatever dtype an attribute
    // names.
    {"of output arg (InsertedPrecisionFreeCast_", "no float16 kernel for these dtypes"},
};

[[noreturn]] void report(const Ort::Exception& error, bool invalid_call) {
  const std::string_view message = error.what();
  for (const Lack& lack : lacks) {
    if (message.find(lack.message) != std::string_view::npos) throw abi::Unsupported(lack.reason);
  }
  // Counted as a pass, this would give credit even to a provider that has no such kernel.
  if (invalid_call && message.find("InferenceError]") != std::string_view::npos) {
    throw abi::Unsupported("shape inference refused an invalid call before any kernel saw it");
  }
  switch (error.GetOrtErrorCode()) {
    case ORT_NOT_IMPLEMENTED:
      throw abi::Unsupported(error.what());
    case ORT_EP_FAIL:
    case ORT_ENGINE_ERROR:
      throw std::runtime_error(error.what());
    default:
      throw abi::Refused(error.what());
  }
}

/// A runtime that lacks a dtype would refuse the model, as if it were at fault.
void require_dtypes(const abi::Call& call) {
  for (const oc_tensor* input :
       std::span(call.raw().inputs, static_cast<size_t>(call.raw().input_count))) {
    if (input != nullptr) type_to_create(input->dtype);
  }
  for (int i = 0; i < call.raw().expected_count; ++i) type_to_create(call.expected(i).dtype);
}

/// Where the runtime is to write an output. Packed data takes the end of the worker's memory, so
/// that an overrun still shows.
std::span<std::byte> stored_part(const oc_tensor& tensor, void* memory) {
  const auto elements = static_cast<size_t>(tensor.elements);
  return std::span(static_cast<std::byte*>(memory), elements * oc_describe_dtype(tensor.dtype).size)
      .last(onnx::stored_size(tensor.dtype, elements));
}

void unpack_in_place(const oc_tensor& tensor, void* memory) {
  const std::span<const std::byte> stored = stored_part(tensor, memory);
  const std::vector<std::byte> packed(stored.begin(), stored.end());
  onnx::unpack(tensor.dtype, packed,
               {static_cast<std::byte*>(memory), static_cast<size_t>(tensor.elements)});
}

}  // namespace

void NodeRunner::run(const onnx::Op& op, const abi::Call& call, const onnx::ModelForm& form) {
  const onnx::Model& model = builder_.build(op, call.raw(), form);
  model.proto.SerializeToString(&serialised_);
  // A session seeds its generator when it opens, so a seeded call needs one that has never run.
  Ort::Session fresh(nullptr);
  const auto session = [&]() -> Ort::Session& {
    return call.attribute("seed") ? fresh = runtime_.open(serialised_) : sessions_.get(serialised_);
  };
  const bool invalid_call = call.raw().expected_count == 0;
  runtime_.heap().begin_call();
  try {
    require_dtypes(call);
    bind(model);
    if (invalid_call || !run_into_guarded_outputs(session(), call))
      run_and_copy_outputs(session(), call);
  } catch (const Ort::Exception& error) {
    require_intact_fences();
    report(error, invalid_call);
  }
  require_intact_fences();
}

void NodeRunner::require_intact_fences() {
  if (const std::string where = runtime_.heap().stray_write(); !where.empty())
    throw abi::OutOfBounds(where);
}

void NodeRunner::bind(const onnx::Model& model) {
  input_names_.clear();
  output_names_.clear();
  inputs_.clear();
  for (const auto& input : model.proto.graph().input())
    input_names_.push_back(input.name().c_str());
  for (const auto& output : model.proto.graph().output()) {
    output_names_.push_back(output.name().c_str());
  }
  packed_inputs_.clear();
  for (const oc_tensor* feed : model.feeds) {
    const void* data = feed->data;
    if (onnx::is_packed(feed->dtype) && feed->elements > 0) {
      std::vector<std::byte>& packed = packed_inputs_.emplace_back(
          onnx::stored_size(feed->dtype, static_cast<size_t>(feed->elements)));
      onnx::pack(feed->dtype, abi::values<std::byte>(*feed), packed);
      data = packed.data();
    }
    inputs_.push_back(wrap(*feed, data));
  }
}

Ort::Value NodeRunner::wrap(const oc_tensor& tensor, const void* data) const {
  return Ort::Value::CreateTensor(
      host_memory_, const_cast<void*>(data),
      onnx::stored_size(tensor.dtype, static_cast<size_t>(tensor.elements)), tensor.shape,
      static_cast<size_t>(tensor.rank), type_to_create(tensor.dtype));
}

void NodeRunner::execute(Ort::Session& session) {
  session.Run(run_options_, input_names_.data(), inputs_.data(), inputs_.size(),
              output_names_.data(), outputs_.data(), outputs_.size());
}

/// Only in the worker's memory can overruns and unwritten elements be seen. The kernel still works
/// out its own result shape, and ONNX Runtime fails the run if that is not the one provided.
bool NodeRunner::run_into_guarded_outputs(Ort::Session& session, const abi::Call& call) {
  outputs_.clear();
  std::vector<std::pair<const oc_tensor*, void*>> packed_outputs;
  for (int i = 0; i < call.raw().expected_count; ++i) {
    const oc_tensor& expected = call.expected(i);
    void* memory = call.output(expected.dtype, abi::shape(expected), i);
    outputs_.push_back(wrap(expected, stored_part(expected, memory).data()));
    if (onnx::is_packed(expected.dtype)) packed_outputs.emplace_back(&expected, memory);
  }
  try {
    execute(session);
  } catch (const Ort::Exception&) {
    return false;
  }
  for (const auto& [tensor, memory] : packed_outputs) unpack_in_place(*tensor, memory);
  return std::ranges::equal(outputs_, std::span(call.raw().expected, outputs_.size()),
                            [](const Ort::Value& output, const oc_tensor* expected) {
                              // A kernel can reshape a tensor after it has been given it.
                              return std::ranges::equal(
                                  output.GetTensorTypeAndShapeInfo().GetShape(),
                                  abi::shape(*expected));
                            });
}

void NodeRunner::run_and_copy_outputs(Ort::Session& session, const abi::Call& call) {
  outputs_.clear();
  while (outputs_.size() < output_names_.size()) outputs_.emplace_back(nullptr);
  execute(session);
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const Ort::TensorTypeAndShapeInfo info = outputs_[i].GetTensorTypeAndShapeInfo();
    const auto dtype = dtype_reported_as(info.GetElementType());
    void* memory = call.output(dtype, info.GetShape(), static_cast<int>(i));
    const size_t elements = info.GetElementCount();
    if (elements == 0) continue;
    const std::span stored(static_cast<const std::byte*>(outputs_[i].GetTensorRawData()),
                           onnx::stored_size(dtype, elements));
    if (onnx::is_packed(dtype)) {
      onnx::unpack(dtype, stored, {static_cast<std::byte*>(memory), elements});
    } else {
      std::memcpy(memory, stored.data(), stored.size());
    }
  }
  outputs_.clear();
}

}  // namespace opconform::onnxruntime
