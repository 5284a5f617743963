// Every op as a RapidCheck generator. This header is slow to compile: keep it out of specs.
#pragma once

#include <rapidcheck.h>

#include <iosfwd>

#include "framework/spec/op_spec.hpp"

namespace opconform {

/// How RapidCheck prints a counterexample.
void showValue(const Case& call, std::ostream& stream);

namespace spec {

/// Valid cases of an op, which shrink by the same passes as findings do. `spec` must outlive it.
rc::Gen<Case> cases_of(const OpSpec& spec, generators::Domain domain);

}  // namespace spec
}  // namespace opconform
