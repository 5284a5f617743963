#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace opconform::wire {

/// Passes on the result of a system call, or throws for -1.
template <class Result>
Result checked(Result result, const char* action) {
  if (result == -1) throw std::system_error(errno, std::generic_category(), action);
  return result;
}

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int number() const { return number_; }

 private:
  int number_;
};

}  // namespace opconform::wire
