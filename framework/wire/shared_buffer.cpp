#include "framework/wire/shared_buffer.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <new>

namespace opconform::wire {

SharedBuffer::SharedBuffer()
    : file_(checked(memfd_create("opconform", MFD_CLOEXEC | MFD_ALLOW_SEALING), "memfd_create")) {
  // Were a kernel able to cut the file short, the judge would die of SIGBUS on reading it.
  checked(fcntl(file_.number(), F_ADD_SEALS, F_SEAL_SHRINK), "seal shared memory");
}

SharedBuffer::SharedBuffer(Descriptor file) : file_(std::move(file)) {}

SharedBuffer::~SharedBuffer() {
  if (data_ != nullptr) munmap(data_, mapped_);
}

std::span<const std::byte> SharedBuffer::view(size_t size) {
  if (size > mapped_) map(file_size());
  return {data_, std::min(size, mapped_)};
}

size_t SharedBuffer::file_size() const {
  struct stat status{};
  checked(fstat(file_.number(), &status), "measure shared memory");
  return static_cast<size_t>(status.st_size);
}

void SharedBuffer::grow(size_t size) {
  if (size > file_size()) {
    constexpr size_t slack = size_t{1} << 16;
    checked(ftruncate(file_.number(), static_cast<off_t>(size + size / 2 + slack)),
            "grow shared memory");
  }
  map(file_size());
}

void SharedBuffer::map(size_t size) {
  if (size <= mapped_) return;
  void* memory = data_ == nullptr
                     ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_.number(), 0)
                     : mremap(data_, mapped_, size, MREMAP_MAYMOVE);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  data_ = static_cast<std::byte*>(memory);
  mapped_ = size;
}

}  // namespace opconform::wire
