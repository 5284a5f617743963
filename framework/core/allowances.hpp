#pragma once

#include <array>
#include <string>
#include <vector>

namespace opconform {

/// The leniencies in force for one op.
struct Allowances {
  bool flush_subnormals = false;
  bool tf32 = false;
  bool half_accumulation = false;
  bool fast_convolution = false;
  bool closed_upper_bound = false;
  bool nondeterministic = false;
  double ulps = 0;  ///< Any result this near the ideal one passes.
  bool strict = false;
};

struct AllowanceFlag {
  std::string_view name;
  bool Allowances::* flag;
};

inline constexpr std::array<AllowanceFlag, 6> allowance_flags{{
    {"flush_subnormals", &Allowances::flush_subnormals},
    {"tf32", &Allowances::tf32},
    {"half_accumulation", &Allowances::half_accumulation},
    {"fast_convolution", &Allowances::fast_convolution},
    {"closed_upper_bound", &Allowances::closed_upper_bound},
    {"nondeterministic", &Allowances::nondeterministic},
}};

/// One allowance as it is written: `NAME`, `NAME:OP` or `ulps:OP=N`, where OP is a glob.
struct Grant {
  /// Throws InputError.
  static Grant parse(std::string_view text);

  void apply(Allowances& allowances) const;

  std::string ops = "*";
  bool Allowances::* flag = nullptr;
  double ulps = 0;
};

}  // namespace opconform
