#include "oracles/statistics/continuous_laws.hpp"

#include <numbers>
#include <numeric>

#include "framework/core/vectorised.hpp"
#include "oracles/block_reader.hpp"

namespace opconform::oracles::statistics {
namespace {

/// Some libraries make a double from one 32-bit word.
constexpr double double_resolution = 0x1p-32;

/// Rounding in any direction takes what is at most `under` below an edge, and nothing that is
/// `over` or more.
struct Neighbours {
  Neighbours(const FloatFormat& format, double edge)
      : under(last_below(format, edge)), over(format.up(Number{edge})) {}

  double middle() const { return std::midpoint(under, over); }

  double under;
  double over;
};

bool on_grid(const FloatFormat& format, double x) { return format.nearest(x) == x; }

double flushed(const FloatFormat& format, const Allowances& allowances) {
  return allowances.flush_subnormals ? format.min_normal : 0;
}

void read_reals(const Tensor& output, Draws& draws, auto share_below) {
  BlockReader<double> reader(output, output.shape());
  for (int64_t done = 0; done < output.size(); done += block_length) {
    const int64_t count = std::min(output.size() - done, block_length);
    vectorised([=, values = reader.next(count), places = draws.places.data() + done,
                bits = draws.values.data() + done] {
      for (int64_t i = 0; i < count; ++i) {
        places[i] = to_place(share_below(values[i]));
        bits[i] = std::bit_cast<uint64_t>(values[i]);
      }
    });
  }
}

}  // namespace

double last_below(const FloatFormat& format, double x) {
  const double floor = format.down(Number{x});
  return floor < x ? floor : format.down(Number{x} - Number{format.ulp(x)} / 4);
}

UniformLaw::UniformLaw(double low, double high, DType dtype, const Allowances& allowances)
    : format_(info(dtype).format),
      low_(low),
      range_(high - low),
      resolution_(dtype == DType::float64 ? double_resolution : single_resolution) {
  const double top = last_below(format_, high);
  const double magnitude = std::max(std::abs(low), std::abs(top));
  const double cell = format_.ulp(magnitude) / range_;
  // Scaling by a power of two and shifting by 0 are exact. Otherwise the fraction, the range and
  // their product may each round in the dtype, and low * (1 - u) + high * u rounds at the bounds.
  if (low != 0 || range_ != std::ldexp(1.0, std::ilogb(range_))) {
    scaling_error_ = 2 * format_.epsilon;
    shifting_error_ = (dtype == DType::float64 ? format_ : float32_format).ulp(magnitude) / range_;
  }
  const bool bounds_on_grid = on_grid(format_, low) && on_grid(format_, high);
  if (!bounds_on_grid) shifting_error_ += cell;
  shifting_error_ += flushed(format_, allowances) / range_;
  const double error = scaling_error_ + shifting_error_;
  // Only toward a bound at or below 0 does truncation carry a whole cell up.
  spill_ = (high - top) / range_ * (bounds_on_grid && high > 0 ? 0.5 : 1) + error;
  likeliest_ = 2 * cell + 2 * error + spill_ + std::max(resolution_, format_.epsilon);
}

void UniformLaw::read(const Tensor& output, Random& /*jitter*/, Draws& draws) const {
  read_reals(output, draws, [&](double value) { return share_below(value); });
}

Chance UniformLaw::below(double edge) const {
  const Neighbours grid(format_, low_ + edge * range_);
  const double error = scaling_error_ * share_below(grid.over) + shifting_error_;
  // A generator may draw only as many bits as the dtype's fraction has.
  const double most = std::ceil((share_below(grid.over) + error) / format_.epsilon);
  return Chance::between(share_below(grid.under) - error - resolution_,
                         most * format_.epsilon + resolution_ + spill_);
}

Histogram UniformLaw::expected_histogram(int64_t elements) const {
  return equal_bins(low_, low_ + range_, 20, elements, [&](double edge) {
    return std::clamp(share_below(Neighbours(format_, edge).middle()), 0.0, 1.0);
  });
}

NormalLaw::NormalLaw(double mean, double scale, DType dtype, const Allowances& allowances)
    : format_(info(dtype).format),
      mean_(mean),
      scale_(scale),
      shifting_error_((on_grid(format_, mean) ? 0 : format_.ulp(mean)) +
                      flushed(format_, allowances)) {
  constexpr double peak_density = 0.4;
  const double width = 2 * format_.ulp(std::abs(mean) + 2 * scale) + 2 * shifting_error_;
  // A ziggurat spends some bits of its word on the layer.
  const double resolution =
      dtype == DType::float64 ? 16 * double_resolution : 2 * single_resolution;
  likeliest_ = peak_density * (width / scale + 4 * format_.epsilon) + resolution;
}

double NormalLaw::share_below(double value) const {
  return std::erfc((mean_ - value) / (scale_ * std::numbers::sqrt2)) / 2;
}

void NormalLaw::read(const Tensor& output, Random& /*jitter*/, Draws& draws) const {
  read_reals(output, draws, [&](double value) { return share_below(value); });
}

std::optional<double> NormalLaw::value_at(double edge) const {
  return mean_ + scale_ * std::copysign(sigmas(2 * std::min(edge, 1 - edge)), edge - 0.5);
}

Chance NormalLaw::below(double edge) const {
  // Tails cut at 5 sigma move 5.8e-7; the rest is for 23-bit uniforms and fast sines.
  constexpr double slack = 0x1p-20;
  // Only the median's value is exact; another may have rounded onto the grid, or across it.
  const double value = *value_at(edge);
  const double doubt = edge == 0.5 ? 0 : float64_format.ulp(value);
  const double under = Neighbours(format_, value - doubt).under;
  const double over = Neighbours(format_, value + doubt).over;
  // The variate, the scale and their product may each round in the dtype.
  const auto error = [&](double x) {
    return 2 * format_.epsilon * std::min(std::abs(x - mean_), format_.max) + shifting_error_;
  };
  return Chance::between(share_below(under - error(under)) - slack,
                         share_below(over + error(over)) + slack);
}

Histogram NormalLaw::expected_histogram(int64_t elements) const {
  return equal_bins(mean_ - 5 * scale_, mean_ + 5 * scale_, 20, elements,
                    [&](double edge) { return share_below(Neighbours(format_, edge).middle()); });
}

}  // namespace opconform::oracles::statistics
