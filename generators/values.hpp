// Bulk data: a body of one style, seasoned with special values. The two are drawn independently.
#pragma once

#include <span>

#include "framework/core/condition.hpp"
#include "framework/core/random.hpp"
#include "framework/core/tensor.hpp"

namespace opconform::generators {

/// What an op knows about the data that tests it best.
struct DataHints {
  std::span<const double> thresholds;  ///< Magnitudes at which its kernels change their path.
  int64_t terms = 0;                   ///< How many elements are summed into one result, if any.
  bool mixes_elements = false;         ///< One NaN hides many results.
  bool mostly_positive = false;
  bool never_sparse = false;  ///< For the second factor, so that products survive.
};

enum class Style : uint8_t {
  small_integers,  ///< Sums of these are exact, so one dropped term shows.
  sparse,          ///< Few terms, so that the bound is tight and low precision shows.
  uniform,
  log_uniform,
  any_bits,
  one_magnitude,
  constant,
  ties,
  large_mean,
  negative,
};

/// `large` cases are few, so theirs is a style that shows the most.
Style sample_style(Random& random, const DataHints& hints, bool large);

void fill(Tensor& tensor, Style style, const DataHints& hints, Random& random);

/// Plants special values: alone, scattered, everywhere, or filling a slice; or leaves it be.
void season(Tensor& tensor, const DataHints& hints, Random& random);

/// Only values that a `--where values` condition admits.
void fill_within(Tensor& tensor, const Condition& values, Random& random);

/// Consecutive bit patterns from `first`.
void fill_patterns(Tensor& tensor, uint64_t first);

}  // namespace opconform::generators
