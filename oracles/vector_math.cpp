// This file alone is compiled with -ffast-math, under which <cmath> declares the vector forms.
#include "oracles/vector_math.hpp"

#include <cmath>
#include <utility>

#include "framework/core/vectorised.hpp"

namespace opconform::oracles {
namespace {

template <double (*function)(double)>
void apply(const double* arguments, double* results, size_t count) {
  vectorised([=] {
    for (size_t i = 0; i < count; ++i) results[i] = function(arguments[i]);
  });
}

constexpr std::pair<std::string_view, VectorFunction> functions[] = {
    {"acos", apply<::acos>},   {"acosh", apply<::acosh>}, {"asin", apply<::asin>},
    {"asinh", apply<::asinh>}, {"atan", apply<::atan>},   {"atanh", apply<::atanh>},
    {"cos", apply<::cos>},     {"cosh", apply<::cosh>},   {"erf", apply<::erf>},
    {"exp", apply<::exp>},     {"expm1", apply<::expm1>}, {"log", apply<::log>},
    {"log10", apply<::log10>}, {"log1p", apply<::log1p>}, {"log2", apply<::log2>},
    {"sin", apply<::sin>},     {"sinh", apply<::sinh>},   {"sqrt", apply<::sqrt>},
    {"tan", apply<::tan>},     {"tanh", apply<::tanh>}};

}  // namespace

VectorFunction vector_function(std::string_view name) {
  for (const auto& [known, function] : functions) {
    if (known == name) return function;
  }
  return nullptr;
}

}  // namespace opconform::oracles
