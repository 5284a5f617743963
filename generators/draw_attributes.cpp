#include "generators/draw.hpp"

namespace opconform::generators {

void Draw::set(std::string_view attribute, Value value) {
  set_value(call_.attributes, attribute, std::move(value));
}

std::string_view Draw::option(const char* attribute,
                              std::initializer_list<std::string_view> names) {
  if (!present(attribute, 0.85)) return *names.begin();
  const std::string_view name = std::data(names)[pick(attribute, names)];
  set(attribute, std::string(name));
  return name;
}

bool Draw::flag(const char* attribute, bool by_default) {
  if (!present(attribute)) return by_default;
  const int64_t value = integer(attribute, 0, 1);
  set(attribute, value);
  return value != 0;
}

DType Draw::dtype_among(Key key, const DTypes& options) {
  std::vector<std::string_view> names;
  for (const DType option : options) names.push_back(name(option));
  if (turn().scale != Scale::sweep) return options[pick(key, names)];
  const int64_t cases_in_a_sweep = (int64_t{1} << (8 * info(dtype()).size)) / sweep_length;
  return options[pick(key, names,
                      static_cast<size_t>(turn().ordinal / cases_in_a_sweep) % names.size())];
}

void Draw::output_dtype(const char* attribute, DType by_default) {
  if (dtype() != by_default || present("dtype_given")) set(attribute, std::string(name(dtype())));
}

int64_t Draw::integer_attribute(const char* attribute, int64_t by_default, int64_t low,
                                int64_t high) {
  if (low <= by_default && by_default <= high && !present(attribute)) return by_default;
  const int64_t value = integer(attribute, low, high);
  set(attribute, value);
  return value;
}

size_t Draw::axis_attribute(const char* attribute, int rank, int64_t by_default) {
  int64_t value = by_default;
  if (by_default < -rank || by_default >= rank || present(attribute, 0.8)) {
    value = axis(attribute, rank);
    set(attribute, value);
  }
  return static_cast<size_t>(value < 0 ? value + rank : value);
}

double Draw::real_attribute(const char* attribute, double by_default,
                            std::initializer_list<double> usual) {
  if (!present(attribute)) return by_default;
  const auto drawn = static_cast<double>(value(attribute, DType::float32, std::data(usual)[0], [&] {
    return random().chance(0.6) ? random().among(usual)
                                : random().uniform(std::min(usual), std::max(usual));
  }));
  // The shrinker edits a value with no regard for its range.
  if (where(attribute) == nullptr && !(static_cast<float>(std::min(usual)) <= drawn &&
                                       drawn <= static_cast<float>(std::max(usual))))
    throw Rejected();
  set(attribute, drawn);
  return drawn;
}

int Draw::outputs(int least, int most) {
  call_.outputs = static_cast<int>(integer("outputs", least, most));
  return call_.outputs;
}

}  // namespace opconform::generators
