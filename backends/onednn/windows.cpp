// Convolutions and pools.
#include "primitives.hpp"

namespace opconform::onednn {
namespace {

using enum dnnl::algorithm;

enum class Sliding { convolution, transposed, pool };

/// In oneDNN's terms. It is told the result's shape, and checks that the pads agree with it.
struct Window {
  Dims kernel;
  Dims strides;
  Dims gaps;  ///< A dilation, less one.
  Dims before;
  Dims after;
  bool overhangs = false;  ///< ceil_mode has made `after` larger than was asked.
};

Dims spatial(const oc_tensor& tensor) { return {tensor.shape + 2, tensor.shape + tensor.rank}; }

Dims setting(const abi::Call& call, const char* name, size_t count, int64_t otherwise) {
  const abi::Extents given = call.integers(name);
  return given.empty() ? Dims(count, otherwise) : Dims(given.begin(), given.end());
}

Window window_of(const abi::Call& call, const Dims& kernel, Sliding sliding) {
  const bool transposed = sliding == Sliding::transposed;
  const size_t count = kernel.size();
  support_only(count <= 3, "more than 3 spatial axes");
  const Dims pads = setting(call, "pads", 2 * count, 0);
  const Dims extra = setting(call, "output_padding", count, 0);
  const std::string_view auto_pad = call.text("auto_pad", "NOTSET");
  const bool automatic = auto_pad.starts_with("SAME") || call.attribute("output_shape") != nullptr;
  const Dims padded = spatial(transposed ? call.expected() : call.input(0));
  const Dims places = spatial(transposed ? call.input(0) : call.expected());
  Window window{kernel, setting(call, "strides", count, 1), setting(call, "dilations", count, 1)};
  for (size_t i = 0; i < count; ++i) {
    support_only(padded[i] > 0 && places[i] > 0, "an empty axis other than the batch");
    const int64_t span = (kernel[i] - 1) * window.gaps[i]-- + 1;
    const int64_t needed = (places[i] - 1) * window.strides[i] + span - padded[i];
    const int64_t total = needed + extra[i];
    support_only(!automatic || !transposed || total >= 0, "automatic pads that are negative");
    const int64_t half =
        std::max<int64_t>(auto_pad == "SAME_UPPER" ? total / 2 : total - total / 2, 0);
    window.before.push_back(automatic ? half : pads[i]);
    const int64_t least = needed - window.before[i];
    // A pool gets no pad that its windows do not reach, since ceil_mode may have dropped one there.
    const int64_t asked = sliding == Sliding::pool ? 0 : pads[count + i];
    window.after.push_back(transposed ? least : std::max(least, asked));
    window.overhangs |= !automatic && least > pads[count + i];
    support_only(window.after[i] + window.strides[i] > 0, "output_padding of a stride or more");
  }
  return window;
}

/// As [groups, maps, channels, ...]. ONNX stores a transposed convolution's with channels first.
dnnl::memory weights_of(const abi::Call& call, bool transposed) {
  const int64_t groups = call.integer("group", 1);
  Dims dims = dims_of(call.input(1));
  dims[0] /= groups;
  if (groups > 1) dims.insert(dims.begin(), groups);
  Dims strides = row_major_strides(dims);
  if (const size_t maps = groups > 1 ? 1 : 0; transposed) {
    std::swap(dims[maps], dims[maps + 1]);
    std::swap(strides[maps], strides[maps + 1]);
  }
  return wrap(call.input(1), dims, strides);
}

template <class Primitive, dnnl::algorithm algorithm>
void convolve(const abi::Call& call) {
  constexpr bool transposed = algorithm == deconvolution_direct;
  const Window window = window_of(call, spatial(call.input(1)),
                                  transposed ? Sliding::transposed : Sliding::convolution);
  const dnnl::memory x = wrap(call.input(0));
  const dnnl::memory weights = weights_of(call, transposed);
  const dnnl::memory y = result(call);
  Arguments arguments;
  Layout bias;
  if (const oc_tensor* given = call.optional_input(2)) {
    bias = (arguments[DNNL_ARG_BIAS] = wrap(*given)).get_desc();
  }
  // The block that a convolution wants depends on the CPU and on the channels.
  const auto layout = [&](const dnnl::memory& image) {
    return std::string_view(call.variant("format").text) == "blocked"
               ? in_any_format(image)
               : in_chosen_format(call, image);
  };
  const typename Primitive::primitive_desc description(
      {inference, algorithm, layout(x), in_any_format(weights), bias, layout(y), window.strides,
       window.gaps, window.before, window.after},
      cpu());
  arguments[DNNL_ARG_SRC] = reordered(x, description.src_desc());
  arguments[DNNL_ARG_WEIGHTS] = reordered(weights, description.weights_desc());
  execute(call, description, arguments, y);
}

/// A global pool has no kernel_shape.
void pool(const abi::Call& call, dnnl::algorithm algorithm) {
  support_only(call.raw().expected_count == 1, "oneDNN keeps the indices to itself");
  const abi::Extents kernel = call.integers("kernel_shape");
  const Window window =
      window_of(call, kernel.empty() ? spatial(call.input(0)) : Dims(kernel.begin(), kernel.end()),
                Sliding::pool);
  support_only(algorithm != pooling_avg_include_padding || !window.overhangs,
               "oneDNN would count what ceil_mode adds as padding");
  const dnnl::memory x = wrap(call.input(0));
  const dnnl::memory y = result(call);
  const dnnl::pooling_v2_forward::primitive_desc description(
      {inference, algorithm, in_chosen_format(call, x), in_chosen_format(call, y), window.strides,
       window.kernel, window.gaps, window.before, window.after},
      cpu());
  execute(call, description, {{DNNL_ARG_SRC, reordered(x, description.src_desc())}}, y);
}

void max_pool(const abi::Call& call) { pool(call, pooling_max); }

void average_pool(const abi::Call& call) {
  pool(call, call.integer("count_include_pad", 0) != 0 ? pooling_avg_include_padding
                                                       : pooling_avg_exclude_padding);
}

}  // namespace

void add_windows(const oc_setup& setup) {
  add_image_op(setup, "conv", floats, convolve<dnnl::convolution_forward, convolution_direct>);
  add_image_op(setup, "conv_transpose", floats,
               convolve<dnnl::deconvolution_forward, deconvolution_direct>);
  add_image_op(setup, "max_pool", floats | abi::dtype_set(OC_INT8, OC_UINT8), max_pool);
  add_image_op(setup, "global_max_pool", floats, max_pool);
  add_image_op(setup, "average_pool", floats, average_pool);
  add_image_op(setup, "global_average_pool", floats, average_pool);
}

}  // namespace opconform::onednn
