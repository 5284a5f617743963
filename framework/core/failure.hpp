#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "framework/core/shape.hpp"

namespace opconform {

enum class Kind : uint8_t {
  wrong_value,
  wrong_shape,
  wrong_dtype,
  crash,
  hang,
  out_of_bounds,
  unwritten_output,
  input_modified,
  nondeterministic,
  rejects_valid,
  accepts_invalid,
  distribution,
  inaccurate,
};

inline constexpr std::array<std::string_view, 13> kind_names{"wrong_value",
                                                             "wrong_shape",
                                                             "wrong_dtype",
                                                             "crash",
                                                             "hang",
                                                             "out_of_bounds",
                                                             "unwritten_output",
                                                             "input_modified",
                                                             "nondeterministic",
                                                             "rejects_valid",
                                                             "accepts_invalid",
                                                             "distribution",
                                                             "inaccurate"};

inline std::string_view name(Kind kind) { return kind_names[static_cast<size_t>(kind)]; }

/// One wrong element, ready to print.
struct Mismatch {
  int output = 0;
  Shape index;
  std::string expected;
  std::string got;
  std::string allowed;
};

struct Histogram {
  std::vector<double> edges;  ///< One more than there are bins.
  std::vector<int64_t> counts;
  std::vector<double> expected;
};

/// What went wrong in one call.
struct Failure {
  Kind kind = Kind::wrong_value;
  std::string message;
  std::string allowance;             ///< One under which the call would pass, if `inaccurate`.
  std::vector<Mismatch> mismatches;  ///< The first few.
  int64_t wrong_elements = 0;
  int64_t output_elements = 0;
  std::optional<Histogram> histogram;
  std::string log;  ///< The last that the worker printed before it died.
};

}  // namespace opconform
