#pragma once

#include "framework/spec/catalog.hpp"

namespace opconform::ops {

/// Every op that ships with opconform.
spec::Catalog builtin_catalog();

}  // namespace opconform::ops
