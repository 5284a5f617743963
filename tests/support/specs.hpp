// Specs and verdicts in this process, with no worker.
#pragma once

#include "framework/engine/verdict.hpp"
#include "framework/spec/catalog.hpp"

namespace opconform::testing {

const spec::Catalog& catalog();

Tensor tensor(DType dtype, Shape shape, const std::vector<Number>& values);
/// Of rank 1.
Tensor row(DType dtype, const std::vector<Number>& values);

/// Normalized, as if read from a file.
Case call_of(const std::string& op, const std::vector<Tensor>& inputs, NamedValues attributes = {});

spec::Assessment assessment_of(const Case& call);
Tensor ideal_of(const Case& call);
engine::Verdict verdict_on(const Case& call, const Tensor& got, const Allowances& allowances = {});
/// "passed", or the kind of finding followed by any allowance that it names.
std::string outcome_of(const Case& call, const Tensor& got, const Allowances& allowances = {});

}  // namespace opconform::testing
