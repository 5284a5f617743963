// Matrix products, softmax and the norms.
#include <numeric>

#include "primitives.hpp"

namespace opconform::onednn {
namespace {

using Flags = dnnl::normalization_flags;

int axis_of(const abi::Call& call) {
  const auto axis = static_cast<int>(call.integer("axis", -1));
  return axis < 0 ? axis + call.input(0).rank : axis;
}

float real(const abi::Call& call, const char* name, double otherwise) {
  return static_cast<float>(call.real(name, otherwise));
}

/// oneDNN wants matrices, all of one rank.
void matmul(const abi::Call& call) {
  Dims left = dims_of(call.input(0));
  Dims right = dims_of(call.input(1));
  if (right.size() == 1) right.push_back(1);
  const size_t rank = std::max(left.size(), right.size());
  left.insert(left.begin(), rank - left.size(), 1);
  right.insert(right.begin(), rank - right.size(), 1);
  Dims product = left;
  product.back() = right.back();
  for (size_t axis = 0; axis + 2 < rank; ++axis) {
    if (product[axis] == 1) product[axis] = right[axis];
  }
  const dnnl::memory a = wrap(call.input(0), left);
  const dnnl::memory b = wrap(call.input(1), right);
  const dnnl::memory y = result(call, product);
  execute(call, dnnl::matmul::primitive_desc({a.get_desc(), b.get_desc(), y.get_desc()}, cpu()),
          {{DNNL_ARG_SRC, a}, {DNNL_ARG_WEIGHTS, b}}, y);
}

template <class Primitive>
void softmax(const abi::Call& call) {
  const dnnl::memory x = wrap(call.input(0));
  execute(call, typename Primitive::primitive_desc({inference, x.get_desc(), axis_of(call)}, cpu()),
          {{DNNL_ARG_SRC, x}}, result(call));
}

/// oneDNN takes a norm's coefficients and statistics in float32 only.
dnnl::memory coefficients(const oc_tensor& tensor) {
  const Dims dims{tensor.elements};
  return reordered(wrap(tensor, dims), {dims, dnnl::memory::data_type::f32, Dims{1}});
}

void layer_norm(const abi::Call& call) {
  support_only(call.raw().expected_count == 1, "oneDNN gives the variance, not its inverse root");
  const oc_tensor& input = call.input(0);
  const abi::Extents normalized = abi::shape(input).subspan(static_cast<size_t>(axis_of(call)));
  const int64_t length =
      std::reduce(normalized.begin(), normalized.end(), int64_t{1}, std::multiplies());
  support_only(length > 0, "an empty axis other than the batch");
  const Dims rows{input.elements / length, length};
  const dnnl::memory x = wrap(input, rows);
  Arguments arguments{{DNNL_ARG_SRC, x}};
  for (const auto& [index, role] : {std::pair{1, DNNL_ARG_SCALE}, {2, DNNL_ARG_SHIFT}}) {
    const oc_tensor* given = call.optional_input(index);
    if (given == nullptr) continue;
    support_only(std::ranges::equal(abi::shape(*given), normalized), "coefficients that broadcast");
    arguments.emplace(role, coefficients(*given));
  }
  const Flags flags =
      Flags::use_scale | (arguments.contains(DNNL_ARG_SHIFT) ? Flags::use_shift : Flags::none);
  execute(call,
          dnnl::layer_normalization_forward::primitive_desc(
              {inference, x.get_desc(), real(call, "epsilon", 1e-5), flags}, cpu()),
          arguments, result(call, rows));
}

dnnl::memory image(const abi::Call& call) {
  const dnnl::memory plain = wrap(call.input(0));
  return reordered(plain, in_chosen_format(call, plain));
}

void batch_norm(const abi::Call& call) {
  support_only(call.integer("training_mode", 0) == 0, "oneDNN keeps no running statistics");
  const dnnl::memory x = image(call);
  const Flags flags = Flags::use_global_stats | Flags::use_scale | Flags::use_shift;
  execute(call,
          dnnl::batch_normalization_forward::primitive_desc(
              {inference, x.get_desc(), real(call, "epsilon", 1e-5), flags}, cpu()),
          {{DNNL_ARG_SRC, x},
           {DNNL_ARG_SCALE, coefficients(call.input(1))},
           {DNNL_ARG_SHIFT, coefficients(call.input(2))},
           {DNNL_ARG_MEAN, coefficients(call.input(3))},
           {DNNL_ARG_VARIANCE, coefficients(call.input(4))}},
          result(call));
}

void local_response_norm(const abi::Call& call) {
  const int64_t size = call.integer("size", 0);
  support_only(size % 2 == 1, "oneDNN's window is symmetric, so of an odd size");
  const dnnl::memory x = image(call);
  const dnnl::lrn_forward::desc norm(inference, dnnl::algorithm::lrn_across_channels, x.get_desc(),
                                     size, real(call, "alpha", 1e-4), real(call, "beta", 0.75),
                                     real(call, "bias", 1));
  execute(call, dnnl::lrn_forward::primitive_desc(norm, cpu()), {{DNNL_ARG_SRC, x}}, result(call));
}

}  // namespace

void add_dense(const oc_setup& setup) {
  add_op(setup, "matmul", floats, matmul);
  add_op(setup, "softmax", floats, softmax<dnnl::softmax_forward>, OC_IN_PLACE);
  add_op(setup, "log_softmax", floats, softmax<dnnl::logsoftmax_forward>, OC_IN_PLACE);
  add_op(setup, "layer_norm", floats, layer_norm, OC_IN_PLACE);
  add_image_op(setup, "batch_norm", floats, batch_norm);
  add_image_op(setup, "local_response_norm", floats, local_response_norm);
}

}  // namespace opconform::onednn
