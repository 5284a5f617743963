#include "reports/tensor_json.hpp"

#include <fmt/format.h>

#include <charconv>

#include "framework/core/memory.hpp"
#include "framework/core/text.hpp"

namespace opconform::reports {
namespace {

/// Some faults need a NaN's very bits, so one that is not the usual NaN is written with them.
constexpr std::string_view nan_with_bits = "nan:0x";
/// Shorter tensors are always written out, for people and their scripts to read.
constexpr int64_t longest_spelled_out = 4096;
constexpr int64_t longest_cycle = 64;

size_t lane_size(DType dtype) {
  return static_cast<size_t>(info(dtype).size / (is_complex(dtype) ? 2 : 1));
}

uint64_t lane_bits(const Tensor& tensor, int64_t lane) {
  const size_t size = lane_size(tensor.dtype());
  uint64_t bits = 0;
  std::memcpy(&bits, &tensor.bytes()[static_cast<size_t>(lane) * size], size);
  return bits;
}

Json lane_to_json(const Tensor& tensor, int64_t lane) {
  if (tensor.dtype() == DType::boolean) return tensor.integer(lane) != 0;
  if (tensor.dtype() == DType::uint64) return static_cast<uint64_t>(tensor.integer(lane));
  if (is_integral(tensor.dtype())) return static_cast<int64_t>(tensor.integer(lane));
  const double value = tensor.real(lane);
  if (std::isnan(value) &&
      lane_bits(tensor, lane) != lane_bits(Tensor::scalar(tensor.dtype(), not_a_number), 0)) {
    return fmt::format("{}{:x}", nan_with_bits, lane_bits(tensor, lane));
  }
  return real_to_json(value);
}

Json elements_to_json(const Tensor& tensor, int64_t count) {
  Json list = Json::array();
  for (int64_t i = 0; i < count; ++i) {
    list.push_back(is_complex(tensor.dtype())
                       ? Json::array({lane_to_json(tensor, 2 * i), lane_to_json(tensor, 2 * i + 1)})
                       : lane_to_json(tensor, i));
  }
  return list;
}

/// 0 if the values do not repeat.
int64_t cycle_length(const Tensor& tensor) {
  for (int64_t length = 1; length <= longest_cycle && tensor.size() > longest_spelled_out;
       ++length) {
    const auto later =
        tensor.bytes().subspan(static_cast<size_t>(length * info(tensor.dtype()).size));
    if (std::memcmp(tensor.bytes().data(), later.data(), later.size()) == 0) return length;
  }
  return 0;
}

void flatten(const Json& json, std::vector<const Json*>& leaves) {
  if (!json.is_array()) return leaves.push_back(&json);
  for (const Json& item : json) flatten(item, leaves);
}

/// Nested lists must nest as the shape does, or a transposed matrix would be taken silently.
bool nests_as(const Json& json, std::span<const int64_t> shape) {
  if (shape.empty()) return !json.is_array();
  return json.is_array() && std::ssize(json) == shape[0] &&
         std::ranges::all_of(json,
                             [&](const Json& item) { return nests_as(item, shape.subspan(1)); });
}

bool read_nan_bits(Tensor& tensor, int64_t lane, const Json& json) {
  if (!json.is_string() || !json.get_ref<const std::string&>().starts_with(nan_with_bits))
    return false;
  const auto& text = json.get_ref<const std::string&>();
  uint64_t bits = 0;
  const char* last = text.data() + text.size();
  const char* end = std::from_chars(text.data() + nan_with_bits.size(), last, bits, 16).ptr;
  const size_t size = lane_size(tensor.dtype());
  std::memcpy(&tensor.bytes()[static_cast<size_t>(lane) * size], &bits, size);
  return end == last && std::isnan(tensor.real(lane));
}

/// Apart from the rounding of a float.
bool can_hold(DType dtype, Number value) {
  const Number stored = nearest_value(dtype, value);
  if (is_integral(dtype) || std::isinf(value)) return stored == value;
  if (std::isnan(value)) return std::isnan(stored);
  return std::isfinite(info(dtype).format.nearest(value)) && (value > 0 || info(dtype).lowest <= 0);
}

void read_lane(Tensor& tensor, int64_t lane, const Json& json, const Field& field) {
  if (read_nan_bits(tensor, lane, json)) return;
  const std::optional<Number> value = number_in(json);
  if (!value || !can_hold(tensor.dtype(), *value)) {
    field.fail(fmt::format("number {} is {:.60}, which is not a value of {}", lane + 1,
                           json.dump(-1, ' ', false, Json::error_handler_t::replace),
                           name(tensor.dtype())));
  }
  tensor.set(lane, *value);
}

/// The listed elements, as a flat tensor. A complex one is a pair, or a plain real number.
Tensor read_elements(const Field& field, DType dtype, const Shape& shape, bool is_whole) {
  const Json& json = field.json();
  std::vector<const Json*> leaves;
  flatten(json, leaves);
  const bool nested = json.is_array() && std::ranges::any_of(json, &Json::is_array);
  const bool pairs =
      is_complex(dtype) &&
      (nested || (json.is_array() && json.size() == 2 && (shape.empty() || !is_whole)));
  const int64_t count = std::ssize(leaves) / (pairs ? 2 : 1);
  if (nested) {
    Shape full = shape;
    if (pairs) full.push_back(2);
    if (!nests_as(json, full) && !(pairs && nests_as(json, Shape{count, 2}))) {
      field.fail(fmt::format("its lists do not nest as the shape {} does", to_text(shape)));
    }
  }
  Tensor elements(dtype, {count});
  const int64_t step = is_complex(dtype) && !pairs ? 2 : 1;
  for (int64_t i = 0; i < std::ssize(leaves); ++i)
    read_lane(elements, i * step, *leaves[static_cast<size_t>(i)], field);
  return elements;
}

Shape read_extents(const Field& field) {
  if (field.json().is_array() && std::ssize(field.json()) > max_rank)
    field.fail(fmt::format("the rank is past the limit of {}", max_rank));
  Shape extents;
  for (const Field& item : field.items()) extents.push_back(item.integer(0, max_elements));
  return extents;
}

Shape read_shape(const Field& field, DType dtype) {
  const Shape shape = read_extents(field);
  if (!within_limits(dtype, shape)) {
    field.fail(fmt::format("it is past the limit of {} elements on this machine",
                           elements_that_fit(dtype)));
  }
  field.claim_memory(element_count(shape) * info(dtype).size);
  return shape;
}

Tensor read_values(const Field& field, DType dtype, const Shape& shape) {
  std::vector<std::string> given;
  for (const char* key : {"values", "fill", "cycle"}) {
    if (field.find(key)) given.emplace_back(key);
  }
  if (given.size() != 1) field.fail(R"(give one of "values", "fill" and "cycle")");
  const Field source = field[given[0]];
  const Tensor elements = read_elements(source, dtype, shape, given[0] == "values");
  const int64_t count = element_count(shape);
  if (given[0] == "values" && elements.size() != count) {
    source.fail(fmt::format("the shape {} has {} elements, not {}", to_text(shape), count,
                            elements.size()));
  }
  if (given[0] == "fill" && elements.size() != 1) source.fail("must be one value");
  if (given[0] == "cycle" && elements.size() == 0) source.fail("must not be empty");
  Tensor tensor(dtype, shape);
  tensor.copy(0, elements, 0, std::min(elements.size(), count));
  for (int64_t done = elements.size(); done < count; done *= 2)
    tensor.copy(done, tensor, 0, std::min(done, count - done));
  return tensor;
}

Shape read_strides(const Field& field, const Tensor& tensor) {
  const Layout layout{read_extents(field)};
  const Shape& shape = tensor.shape();
  if (layout.strides.size() != shape.size()) field.fail("there must be one for each axis");
  Int128 span = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    span += Int128{layout.strides[axis]} * (shape[axis] - 1);
  if (const int64_t limit = elements_that_fit(tensor.dtype()); span > limit) {
    field.fail(fmt::format("they reach past the limit of {} elements on this machine", limit));
  }
  if (!free_of_overlap(layout, shape)) field.fail("they put two elements in one place");
  Tensor repeated = tensor;
  repeat_along_broadcast_axes(repeated, layout);
  if (repeated != tensor) field.fail("values must be equal along an axis whose stride is 0");
  return layout.strides == row_major_strides(shape) ? Shape() : layout.strides;
}

}  // namespace

Json real_to_json(double value) {
  const bool plain = std::isfinite(value) && !(value == 0 && std::signbit(value));
  return plain ? Json(value) : Json(to_text(value, DType::float64));
}

Json to_json(const Tensor& tensor, const Layout& layout) {
  Json json{{"dtype", name(tensor.dtype())}, {"shape", tensor.shape()}};
  if (!layout.strides.empty()) json["strides"] = layout.strides;
  if (layout.misaligned) json["misaligned"] = true;
  const int64_t cycle = cycle_length(tensor);
  if (cycle == 1) {
    json["fill"] = elements_to_json(tensor, 1)[0];
  } else {
    json[cycle == 0 ? "values" : "cycle"] =
        elements_to_json(tensor, cycle == 0 ? tensor.size() : cycle);
  }
  return json;
}

Input read_input(const Field& field) {
  field.allow_only({"dtype", "shape", "values", "fill", "cycle", "strides", "misaligned"});
  const std::string dtype_name = field["dtype"].text();
  const DType dtype = field["dtype"].with_place([&] { return dtype_named(dtype_name); });
  Input input{read_values(field, dtype, read_shape(field["shape"], dtype))};
  if (const auto strides = field.find("strides"))
    input.layout.strides = read_strides(*strides, input.tensor);
  if (const auto misaligned = field.find("misaligned"))
    input.layout.misaligned = misaligned->flag();
  return input;
}

}  // namespace opconform::reports
