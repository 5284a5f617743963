#include "oracles/output.hpp"

#include <fmt/format.h>

#include "framework/core/condition.hpp"
#include "framework/core/errors.hpp"
#include "framework/core/text.hpp"
#include "framework/core/vectorised.hpp"
#include "oracles/block_reader.hpp"

namespace opconform::oracles {
namespace {

constexpr size_t most_shown = 4;
constexpr int64_t most_listed = 1 << 24;

std::string range_text(Number low, Number high, DType dtype) {
  if (!(low < high)) return "exact";
  return fmt::format("{} to {}", to_text(low, dtype), to_text(high, dtype));
}

/// Every kernel would fail an empty range.
void require_some_value(Number low, Number high) {
  if (!(low <= high))
    throw SpecError(fmt::format("its reference accepts no value: from {} to {}", low, high));
}

double error_of(double got, const Acceptable& acceptable) {
  return std::abs(got - acceptable.ideal - acceptable.residual);
}

bool all_between(const Tensor& tensor, double low, double high) {
  BlockReader<double> reader(tensor, tensor.shape());
  int64_t inside = 0;
  for (int64_t left = tensor.size(); left > 0; left -= block_length) {
    const int64_t count = std::min(left, block_length);
    inside += vectorised([=, values = reader.next(count)] {
      int64_t tests_passed = 0;
      for (int64_t i = 0; i < count; ++i)
        tests_passed += (low <= values[i] ? 1 : 0) + (values[i] <= high ? 1 : 0);
      return tests_passed;
    });
  }
  return inside == 2 * tensor.size();
}

}  // namespace

Output::Output(const Tensor& got, const Allowances& allowances)
    : got_(got), format_(info(got.dtype()).format), allowances_(allowances) {
  if (is_integral(dtype())) {
    lowest_ = static_cast<int64_t>(info(dtype()).lowest);
    highest_ = static_cast<uint64_t>(info(dtype()).highest);
  }
}

Output Output::recording(Tensor& ideal, const Allowances& allowances) {
  Output output(ideal, allowances);
  output.recorded_ = &ideal;
  return output;
}

void Output::reject(int64_t lane, double ulps, Number ideal, auto describe_allowed) {
  const int64_t index = is_complex(dtype()) ? lane / 2 : lane;
  if (++comparison_.wrong_count <= most_listed) comparison_.wrong.push_back({index, ulps});
  if (comparison_.shown.size() == most_shown) return;
  comparison_.shown.push_back({.index = coordinates(index, shape()),
                               .expected = lane_text(Tensor::scalar(dtype(), ideal), 0),
                               .got = lane_text(got_, lane),
                               .allowed = describe_allowed()});
}

double Output::ulps_off(double got, const Acceptable& acceptable) const {
  const double ulps = error_of(got, acceptable) / format_.ulp(acceptable.ideal);
  return std::isnan(ulps) ? infinity : ulps;
}

bool Output::lenient_about(double got, const Acceptable& acceptable) const {
  // Hardware may test for underflow before it rounds, so the least normal number can go too.
  const bool may_underflow = acceptable.low <= format_.min_normal &&
                             acceptable.high >= -format_.min_normal &&
                             (acceptable.low != 0 || acceptable.high != 0);
  if (allowances_.flush_subnormals && got == 0 && may_underflow) return true;
  return allowances_.ulps > 0 && got != acceptable.ideal &&
         ulps_off(got, acceptable) <= allowances_.ulps;
}

bool Output::admits(int64_t index, const Acceptable& acceptable) const {
  const double got = got_.real(index);
  return recorded_ == nullptr && (acceptable.admits(got) || lenient_about(got, acceptable));
}

void Output::compare(int64_t index, const Acceptable& acceptable) {
  if (acceptable.unspecified()) return unspecified();
  Accuracy& accuracy = comparison_.accuracy;
  ++accuracy.judged_elements;
  if (recorded_ != nullptr)
    return recorded_->set_real(index,
                               std::isnan(acceptable.ideal) ? not_a_number : acceptable.ideal);

  const double got = got_.real(index);
  const bool inside = acceptable.admits(got);
  if (!inside && allowances_.flush_subnormals && got == 0 && lenient_about(got, acceptable)) return;
  if (const double error = error_of(got, acceptable); error > 0 && error < infinity) {
    // Multiplying first keeps a division off the path that nearly every element takes.
    const double spacing = format_.ulp(acceptable.ideal);
    if (error > accuracy.worst_ulps * spacing) {
      accuracy.worst_ulps = std::min(error / spacing, float64_format.max);
    }
    const double allowed = std::max(acceptable.radius, allowances_.ulps * spacing);
    if (allowed > 0 && error > accuracy.worst_share * allowed) {
      accuracy.worst_share = std::min(error / allowed, float64_format.max);
    }
  }
  if (inside || lenient_about(got, acceptable)) return;

  if (!acceptable.nan && !acceptable.infinities)
    require_some_value(acceptable.low, acceptable.high);
  if (!acceptable.by_policy) comparison_.beyond_policy = true;
  reject(index, ulps_off(got, acceptable), acceptable.ideal,
         [&] { return range_text(acceptable.low, acceptable.high, dtype()); });
}

void Output::expect_all_between(double low, double high) {
  comparison_.accuracy.judged_elements += size();
  if (recorded_ == nullptr && all_between(got_, low, high)) return;
  for (int64_t index = 0; index < size(); ++index) {
    if (recorded_ != nullptr) recorded_->set_real(index, low);
    const double got = got_.real(index);
    if (low <= got && got <= high) continue;
    const Acceptable acceptable{.ideal = got > high ? high : low, .low = low, .high = high};
    if (lenient_about(got, acceptable)) continue;
    comparison_.beyond_policy = true;
    reject(index, ulps_off(got, acceptable), acceptable.ideal,
           [&] { return range_text(low, high, dtype()); });
  }
}

void Output::expect_integer_between(int64_t index, Int128 low, Int128 high) {
  ++comparison_.accuracy.judged_elements;
  if (recorded_ != nullptr) return recorded_->set_integer(index, low);
  const Int128 got = got_.integer(index);
  if (low <= got && got <= high) return;
  require_some_value(static_cast<Number>(low), static_cast<Number>(high));
  comparison_.beyond_policy = true;
  reject(index, infinity, static_cast<Number>(low),
         [&] { return range_text(static_cast<Number>(low), static_cast<Number>(high), dtype()); });
}

void Output::compare_copy(int64_t index, const Tensor& source, int64_t source_index) {
  const int64_t parts = is_complex(dtype()) ? 2 : 1;
  for (int64_t part = 0; part < parts; ++part) {
    const Number wanted = source.number(source_index * parts + part);
    const Number got = got_.number(index * parts + part);
    if (got == wanted ? std::signbit(got) == std::signbit(wanted)
                      : std::isnan(got) && std::isnan(wanted)) {
      continue;
    }
    if (allowances_.flush_subnormals && got == 0 && value_class(wanted, dtype()) == "subnormal") {
      continue;
    }
    comparison_.beyond_policy = true;
    return reject(index * parts + part, infinity, wanted, [] { return "exact"; });
  }
}

void Output::expect_copy(int64_t index, const Tensor& source, int64_t source_index, int64_t count) {
  if (count == 0) return;
  comparison_.accuracy.judged_elements += count;
  if (recorded_ != nullptr) return recorded_->copy(index, source, source_index, count);
  const auto size = static_cast<size_t>(count * info(dtype()).size);
  if (std::memcmp(got_.element(index).data(), source.element(source_index).data(), size) == 0)
    return;
  for (int64_t i = 0; i < count; ++i) compare_copy(index + i, source, source_index + i);
}

}  // namespace opconform::oracles
