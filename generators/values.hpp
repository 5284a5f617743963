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
  int64_t terms = 0;                   ///< How many elements make one result, if several do.
  bool seeks_maximum = false;  ///< The largest of them counts most; otherwise they are summed.
  bool mostly_positive = false;
  bool never_sparse = false;  ///< For the second factor, so that products survive.
};

enum class Style : uint8_t {
  small_integers,  ///< Sums of these are exact, so one dropped term shows.
  sparse,          ///< Few terms that count, so that the bound is tight.
  uniform,
  log_uniform,
  any_bits,
  one_magnitude,
  constant,
  ties,
  large_mean,
  negative,
};

Style sample_style(Random& random, const DataHints& hints);
/// Large cases are few, so they take turns at the styles that show the most.
Style large_style(int64_t ordinal, DType dtype, const DataHints& hints);

void fill(Tensor& tensor, Style style, const DataHints& hints, Random& random);

/// Plants special values: alone, scattered, everywhere, or filling a slice; or leaves it be.
void season(Tensor& tensor, const DataHints& hints, Random& random);

/// Only values that a `--where values` condition admits. False if the dtype has none.
bool fill_within(Tensor& tensor, const Condition& values, Random& random);

/// Consecutive bit patterns from `first`.
void fill_patterns(Tensor& tensor, uint64_t first);

}  // namespace opconform::generators
