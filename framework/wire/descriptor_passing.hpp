// Hands open files to the other end of a local socket.
#pragma once

#include <array>
#include <optional>

#include "framework/wire/descriptor.hpp"

namespace opconform::wire {

/// What a new worker needs: the four descriptors of its Channel, in order, then one for its log.
template <class T>
using WorkerFiles = std::array<T, 5>;

/// If the other end has gone, nobody will answer on the files.
void send_files(const Descriptor& socket, const WorkerFiles<int>& files);

/// Blocks; nothing if the other end has gone.
std::optional<WorkerFiles<Descriptor>> receive_files(const Descriptor& socket);

}  // namespace opconform::wire
