// One vocabulary of features serves `--where`, known findings and the regions of findings.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "framework/core/dtype.hpp"

namespace opconform {

/// Both ends are included.
struct Range {
  Number low = -infinity;
  Number high = infinity;

  bool contains(Number x) const { return low <= x && x <= high; }
  bool operator==(const Range&) const = default;
};

/// The values that one feature may have, such as `mode=reflect,wrap` or `extent=0,30..34`.
struct Condition {
  /// `values` is comma-separated words, numbers and ranges; a range may leave out either end.
  /// Throws InputError.
  static Condition parse(std::string_view feature, std::string_view values);

  bool admits(Number x) const;
  bool admits(std::string_view word) const;
  /// As a number if it spells one, else as a word.
  bool admits_text(std::string_view spelled) const;
  /// For the feature `values`: by range, or by the value's class.
  bool admits_value(Number x, DType dtype) const;
  bool operator==(const Condition&) const = default;

  std::string feature;
  std::string text;  ///< As given to `parse`.
  std::vector<std::string> words;
  std::vector<Range> ranges;
};
using Conditions = std::vector<Condition>;

/// Null if there is none on that feature.
const Condition* find_condition(const Conditions& conditions, std::string_view feature);

inline constexpr std::array<std::string_view, 7> value_classes{
    "normal", "zero", "-0.0", "subnormal", "inf", "-inf", "nan"};

/// One of `value_classes`. An integer is "zero" or "normal".
std::string_view value_class(Number x, DType dtype);

}  // namespace opconform
