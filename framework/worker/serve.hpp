#pragma once

#include <opconform/backend.h>

#include <functional>
#include <string>

namespace opconform::worker {

/// Loads the backend at `path` and lets it declare itself.
using StartBackend = std::function<oc_status(const std::string& path, const oc_setup& setup)>;

/// A launcher's worker gets the argument --stdio, which asks for the second.
enum class Transport { shared_memory, standard_streams };

/// Makes this process a worker: answers the judge's greeting, runs its batches, and ends the
/// process when the judge hangs up.
[[noreturn]] void serve(const StartBackend& start, Transport transport) noexcept;

}  // namespace opconform::worker
