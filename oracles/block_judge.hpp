// Most elements are plainly right. These loops pass them a block at a time, in vectors, and leave
// every other one to `Output::expect`, so that a verdict never depends on them.
#pragma once

#include "oracles/block_reader.hpp"
#include "oracles/output.hpp"

namespace opconform::oracles {

using Block = std::array<double, block_length>;

/// For a float output. Each function takes what is due from element `first` on, at most a block,
/// and returns the places in it that are left to the caller, in order. They last until the next
/// call.
class BlockJudge {
 public:
  using Places = std::span<const uint8_t>;

  explicit BlockJudge(Output& output) : output_(output) {}  // NOLINT(*-member-init): scratch.

  /// As `Acceptable::rounded`.
  Places pass_rounded(int64_t first, std::span<const double> exact);

  // These two are for dtypes of 32 bits and fewer, and leave an element whose value is infinite.

  /// As `Acceptable::within_ulps`. The estimates may be some of a double's ULP off.
  Places pass_near(int64_t first, std::span<const double> estimates, double limit);
  /// As `Acceptable::between`, from ideal - error to ideal + error.
  Places pass_within(int64_t first, std::span<const double> ideal, const Block& errors);

 private:
  Places pass(int64_t first, size_t count, auto outcome_of);

  Output& output_;
  Block got_;
  std::array<int64_t, block_length> passed_;
  std::array<uint8_t, block_length> left_;
};

}  // namespace opconform::oracles
