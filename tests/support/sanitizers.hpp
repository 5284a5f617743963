#pragma once

namespace opconform::testing {

/// Whether this is the build of scripts/sanitize.
#ifdef __SANITIZE_ADDRESS__
inline constexpr bool is_sanitized = true;
#else
inline constexpr bool is_sanitized = false;
#endif

}  // namespace opconform::testing
