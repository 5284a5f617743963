// saturate(round(x / scale) + zero_point), one element at a time.
#pragma once

#include "ops/conversion/hull.hpp"
#include "ops/vocabulary.hpp"

namespace opconform::ops {

class Quantizer {
 public:
  /// The division may be carried out in `precision`, or in float32 or anything wider.
  Quantizer(const Call& call, DType to, DType precision, bool saturate);

  void expect(Output& output, int64_t index, double x, double scale, double zero_point) const;

 private:
  Hull quotient(double x, double scale) const;
  void expect_float(Output& output, int64_t index, const Hull& quotient, double zero_point) const;

  DType to_;
  double lowest_;
  double highest_;
  DType precision_;
  bool saturate_;
  double flushed_below_;  ///< A lesser magnitude may be read as zero.
};

}  // namespace opconform::ops
