#include <csignal>
#include <sstream>

#include "tests/planted/kernels/kernels.hpp"

namespace opconform::planted {

Dims offsets(abi::Extents shape, abi::Extents strides) {
  if (product(shape) == 0) return {};
  Dims all{0};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    Dims finer;
    finer.reserve(all.size() * static_cast<size_t>(shape[axis]));
    for (const int64_t start : all) {
      for (int64_t i = 0; i < shape[axis]; ++i) finer.push_back(start + i * strides[axis]);
    }
    all = std::move(finer);
  }
  return all;
}

Dims packed_strides(abi::Extents shape) {
  Dims strides;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    strides.push_back(product(shape.subspan(axis + 1)));
  return strides;
}

Dims broadcast_shape(abi::Extents a, abi::Extents b) {
  Dims shape(std::max(a.size(), b.size()));
  for (size_t back = 1; back <= shape.size(); ++back) {
    const int64_t x = back <= a.size() ? a[a.size() - back] : 1;
    const int64_t y = back <= b.size() ? b[b.size() - back] : 1;
    require(x == y || x == 1 || y == 1, "the shapes do not broadcast");
    shape[shape.size() - back] = bug("add_broadcasts_by_maximum") ? std::max(x, y) : x == 1 ? y : x;
  }
  return shape;
}

Dims stretched_strides(abi::Extents shape, abi::Extents strides, const Dims& target) {
  Dims stretched(target.size() - shape.size(), 0);
  for (size_t axis = 0; axis < shape.size(); ++axis)
    stretched.push_back(shape[axis] == 1 ? 0 : strides[axis]);
  return stretched;
}

void segfault() { std::raise(SIGSEGV); }

}  // namespace opconform::planted

oc_status opconform_backend(const oc_setup* setup) {
  using namespace opconform::planted;
  return opconform::abi::start(setup, [](const oc_setup& host) {
    const auto option = [&](const char* key, const char* otherwise) {
      const char* value = host.option(&host, key);
      return std::string(value ? value : otherwise);
    };
    std::istringstream names(option("bug", ""));
    for (std::string name; std::getline(names, name, '+');) settings.bugs.insert(name);
    settings.order = option("order", "forward");
    settings.fused = option("fused", "0") == "1";
    settings.wide = option("wide", "0") == "1";
    host.identify(&host, "planted", "1", "cpu");
    for (const auto add : {add_elementwise, add_reductions, add_matmul, add_movement, add_creation})
      add(host);
  });
}
