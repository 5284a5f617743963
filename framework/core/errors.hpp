#pragma once

#include <stdexcept>

namespace opconform {

/// Bad usage, a bad file or a backend that cannot load: the user can mend it.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An op spec contradicts itself. It is never the backend's fault.
struct SpecError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace opconform
