// opconform's generators and oracles for a user's own RC_GTEST_PROP. The kernel runs in the test's
// process, with no guard pages.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "framework/gtest/register_tests.hpp"
#include "framework/spec/case_gen.hpp"

namespace opconform::gtest {

/// Valid, contiguous calls of an op, which shrink. `where` is as `--where`: {"rank=2", "axis=-1"}.
/// Throws InputError.
rc::Gen<Case> cases(std::string_view op, std::string_view dtype,
                    const std::vector<std::string>& where = {},
                    const spec::Catalog& catalog = builtin_ops());

/// Tensors of the right dtypes and shapes, for a kernel to fill.
std::vector<Tensor> blank_outputs(const Case& call, const spec::Catalog& catalog = builtin_ops());

/// What the op's oracle has against these outputs; empty if it accepts them. A random op's
/// elements are checked, but not their distribution.
std::string objection(const Case& call, const std::vector<Tensor>& outputs,
                      const spec::Catalog& catalog = builtin_ops());

}  // namespace opconform::gtest
