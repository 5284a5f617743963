#pragma once

#include <opconform/backend.hpp>
#include <string>
#include <vector>

#include "generators.hpp"

namespace random_backend {

/// The randomness of one call, with the faults that lie in the generator rather than in an op.
class Variates {
 public:
  Variates(Generator& generator, std::string_view fault, const opconform::abi::Call& call);

  bool has(std::string_view fault) const { return fault_ == fault; }
  bool faultless() const { return fault_.empty(); }
  Generator& generator() { return generator_; }

  /// One for each element of the output.
  std::vector<double> units(oc_dtype dtype);
  std::vector<double> gaussians(oc_dtype dtype);
  std::vector<uint64_t> integers_below(uint64_t count);

 private:
  template <class Make>
  auto each(Make make);
  template <class T>
  std::vector<T> disordered(std::vector<T> values) const;
  std::vector<double> box_muller_pairs(oc_dtype dtype);

  Generator& generator_;
  std::string_view fault_;
  size_t size_;
  size_t row_;
};

}  // namespace random_backend
