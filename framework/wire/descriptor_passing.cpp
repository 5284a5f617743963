#include "framework/wire/descriptor_passing.hpp"

#include <sys/socket.h>

#include <cstring>

namespace opconform::wire {
namespace {

constexpr size_t files_size = sizeof(WorkerFiles<int>);

/// Files travel beside at least one byte of data. It points into itself, so it is never copied.
struct Envelope {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(files_size)> control{};
  msghdr message{nullptr, 0, &data, 1, control.data(), control.size(), 0};
};

}  // namespace

void send_files(const Descriptor& socket, const WorkerFiles<int>& files) {
  Envelope envelope;
  cmsghdr* header = CMSG_FIRSTHDR(&envelope.message);
  header->cmsg_len = CMSG_LEN(files_size);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), files.data(), files_size);
  TEMP_FAILURE_RETRY(sendmsg(socket.number(), &envelope.message, MSG_NOSIGNAL));
}

std::optional<WorkerFiles<Descriptor>> receive_files(const Descriptor& socket) {
  Envelope envelope;
  if (TEMP_FAILURE_RETRY(recvmsg(socket.number(), &envelope.message, 0)) != 1) return std::nullopt;
  const cmsghdr* header = CMSG_FIRSTHDR(&envelope.message);
  if (header == nullptr || header->cmsg_len != CMSG_LEN(files_size)) return std::nullopt;
  WorkerFiles<int> numbers{};
  std::memcpy(numbers.data(), CMSG_DATA(header), files_size);
  WorkerFiles<Descriptor> files;
  for (size_t i = 0; i < files.size(); ++i) files[i] = Descriptor(numbers[i]);
  return files;
}

}  // namespace opconform::wire
