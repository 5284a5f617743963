// Good generators, made as real libraries make theirs.
#pragma once

#include <opconform/backend.h>

#include <cstdint>
#include <memory>
#include <string_view>

namespace random_backend {

/// How a library turns its variates into results.
struct Habits {
  bool computes_in_float = false;  ///< For dtypes of 32 bits and fewer.
  bool computes_in_dtype = false;
  bool truncates = false;
  bool wraps_high_to_low = false;  ///< Otherwise it takes the last value below `high`.
  bool adds_gumbel_noise = false;  ///< Otherwise it searches the running sum.
};

class Generator {
 public:
  virtual ~Generator() = default;

  virtual Habits habits() const = 0;
  virtual void seed(uint64_t seed) = 0;
  virtual uint64_t word() = 0;
  /// In [0, 1), for results of `dtype`.
  virtual double unit(oc_dtype dtype) = 0;
  virtual double gaussian(oc_dtype dtype) = 0;
  /// In [0, count).
  virtual uint64_t below(uint64_t count) = 0;
};

/// Throws std::invalid_argument for an unknown name.
std::unique_ptr<Generator> make_generator(std::string_view name);

}  // namespace random_backend
