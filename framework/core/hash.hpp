#pragma once

#include <xxhash.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace opconform {

/// Chains XXH3 over a series of fields. Seeds and ids rest on it, so it never varies by machine.
class Hash {
 public:
  Hash& add(std::span<const std::byte> bytes) {
    value_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value_);
    return *this;
  }
  Hash& add(std::string_view text) { return add(std::as_bytes(std::span(text))); }
  Hash& add(uint64_t number) { return add(std::as_bytes(std::span(&number, 1))); }

  uint64_t value() const { return value_; }

 private:
  uint64_t value_ = 0;
};

}  // namespace opconform
