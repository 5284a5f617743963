#include "generators.hpp"

#include <Random123/philox.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <optional>
#include <random>
#include <stdexcept>
#include <utility>

namespace random_backend {
namespace {

/// The Mersenne Twister with the standard library's distributions.
class Twister final : public Generator {
 public:
  Habits habits() const override { return {.computes_in_float = true}; }
  void seed(uint64_t seed) override {
    engine_.seed(static_cast<uint32_t>(seed));
    narrow_.reset();
    wide_.reset();
  }
  uint64_t word() override { return std::uniform_int_distribution<uint64_t>()(engine_); }
  double unit(oc_dtype dtype) override {
    if (dtype == OC_FLOAT64) return std::uniform_real_distribution<double>()(engine_);
    return std::uniform_real_distribution<float>()(engine_);
  }
  double gaussian(oc_dtype dtype) override {
    return dtype == OC_FLOAT64 ? wide_(engine_) : narrow_(engine_);
  }
  uint64_t below(uint64_t count) override {
    return std::uniform_int_distribution<uint64_t>(0, count - 1)(engine_);
  }

 private:
  std::mt19937 engine_;
  std::normal_distribution<float> narrow_;
  std::normal_distribution<double> wide_;
};

/// Philox at the edge of every leniency: 23-bit floats, 32-bit doubles, truncation, and tails cut
/// at 5 sigma.
class Philox : public Generator {
 public:
  Habits habits() const override { return {.computes_in_float = true, .truncates = true}; }
  void seed(uint64_t seed) override {
    key_ = {{static_cast<uint32_t>(seed), static_cast<uint32_t>(seed >> 32)}};
    counter_ = {};
    used_ = block_.size();
    spare_.reset();
  }
  uint64_t word() override {
    const uint64_t upper = next();
    return upper << 32 | next();
  }
  double unit(oc_dtype dtype) override { return fraction(dtype); }
  double gaussian(oc_dtype dtype) override {
    if (spare_) return *std::exchange(spare_, std::nullopt);
    for (;;) {
      const double radius = std::sqrt(-2 * std::log(1 - fraction(dtype)));
      const double angle = 2 * std::numbers::pi * fraction(dtype);
      const double first = radius * std::cos(angle);
      spare_ = radius * std::sin(angle);
      if (std::max(std::abs(first), std::abs(*spare_)) <= 5) return first;
    }
  }
  uint64_t below(uint64_t count) override {
    if (count <= 1024) return next() % count;
    const uint64_t biased = (0 - count) % count;
    for (;;) {
      if (const uint64_t drawn = word(); drawn >= biased) return drawn % count;
    }
  }

 protected:
  uint32_t next() {
    if (used_ == block_.size()) {
      block_ = r123::Philox4x32()(counter_.incr(), key_);
      used_ = 0;
    }
    return block_[used_++];
  }

 private:
  double fraction(oc_dtype dtype) {
    return dtype == OC_FLOAT64 ? next() * 0x1p-32 : (next() >> 9) * 0x1p-23;
  }

  r123::Philox4x32::key_type key_{};
  r123::Philox4x32::ctr_type counter_{};
  r123::Philox4x32::ctr_type block_{};
  size_t used_ = 0;
  std::optional<double> spare_;
};

/// For `uniform` and `normal`: draws only the bits of a 16-bit fraction, and computes in 16 bits.
class Coarse final : public Philox {
 public:
  Habits habits() const override { return {.computes_in_dtype = true}; }
  double unit(oc_dtype dtype) override {
    if (dtype == OC_FLOAT16) return (next() >> 22) * 0x1p-10;
    return dtype == OC_BFLOAT16 ? (next() >> 25) * 0x1p-7 : Philox::unit(dtype);
  }
};

/// xoshiro256**, with everything done in doubles and rounded once.
class Xoshiro final : public Generator {
 public:
  Habits habits() const override { return {.wraps_high_to_low = true, .adds_gumbel_noise = true}; }
  void seed(uint64_t seed) override {
    std::array<uint32_t, 8> words{};
    std::seed_seq{seed & UINT32_MAX, seed >> 32}.generate(words.begin(), words.end());
    state_ = std::bit_cast<decltype(state_)>(words);
  }
  uint64_t word() override {
    auto& [a, b, c, d] = state_;
    const uint64_t result = std::rotl(b * 5, 7) * 9;
    const uint64_t shifted = b << 17;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 45);
    return result;
  }
  double unit(oc_dtype /*dtype*/) override {
    return static_cast<double>(static_cast<int64_t>(word() >> 11)) * 0x1p-53;
  }
  /// Marsaglia's polar method.
  double gaussian(oc_dtype dtype) override {
    for (;;) {
      const double x = 2 * unit(dtype) - 1;
      const double y = 2 * unit(dtype) - 1;
      const double square = x * x + y * y;
      if (square > 0 && square < 1) return x * std::sqrt(-2 * std::log(square) / square);
    }
  }
  uint64_t below(uint64_t count) override {
    const uint64_t mask = UINT64_MAX >> std::countl_zero(count);
    for (;;) {
      if (const uint64_t drawn = word() & mask; drawn < count) return drawn;
    }
  }

 private:
  std::array<uint64_t, 4> state_{};
};

}  // namespace

std::unique_ptr<Generator> make_generator(std::string_view name) {
  if (name == "mt19937") return std::make_unique<Twister>();
  if (name == "philox") return std::make_unique<Philox>();
  if (name == "xoshiro") return std::make_unique<Xoshiro>();
  if (name == "coarse") return std::make_unique<Coarse>();
  throw std::invalid_argument("generator must be mt19937, philox, xoshiro or coarse");
}

}  // namespace random_backend
