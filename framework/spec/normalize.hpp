#pragma once

#include "framework/spec/catalog.hpp"

namespace opconform::spec {

/// Makes a case that a person wrote into one as the spec would have drawn it: its own spelling of
/// names, its attributes' types and its inputs' roles. Returns the spec. Throws InputError, naming
/// the field, unless the case is valid or breaks a rule that backends are expected to check.
const OpSpec& normalize(const Catalog& catalog, Case& call);

}  // namespace opconform::spec
