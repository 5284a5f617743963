#include "framework/engine/explain/value_region.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/engine/explain/magnitudes.hpp"
#include "framework/spec/features.hpp"
#include "generators/shrink/simplicity.hpp"

namespace opconform::engine {
namespace {

/// One value of one input, wherever it stands there.
struct Suspect {
  size_t slot;
  DType dtype;
  Number value;

  bool is_filler() const { return value == 1 || value_class(value, dtype) == "zero"; }
  bool is_ordinary() const { return value_class(value, dtype) == "normal"; }
  bool is(Number other) const {
    return std::isnan(value) ? std::isnan(other)
                             : value == other && std::signbit(value) == std::signbit(other);
  }
};

/// The oddest first. Of the ordinary values of an input that has many, only some.
std::vector<Suspect> suspects_in(const Case& call) {
  constexpr size_t enough = 8;
  std::vector<Suspect> all;
  for (size_t slot = 0; slot < call.inputs.size(); ++slot) {
    if (!call.inputs[slot] || call.inputs[slot]->role != Role::data) continue;
    const Tensor& tensor = call.inputs[slot]->tensor;
    std::vector<Suspect> own;
    for (int64_t lane = 0; lane < tensor.lanes() && own.size() < 2 * enough; ++lane) {
      const Suspect suspect{slot, tensor.dtype(), tensor.number(lane)};
      if (own.size() >= enough && suspect.is_ordinary()) continue;
      if (std::ranges::none_of(own, [&](const Suspect& each) { return each.is(suspect.value); }))
        own.push_back(suspect);
    }
    all.insert(all.end(), own.begin(), own.end());
  }
  std::ranges::stable_sort(all, std::greater(), [](const Suspect& each) {
    return std::pair(!each.is_filler() + (!each.is_filler() && !each.is_ordinary()),
                     generators::awkwardness(each.value));
  });
  return all;
}

/// Puts other values in the place of one suspect.
class Substitution {
 public:
  Substitution(const Cell& cell, const Case& call, Suspect suspect, Prober& prober)
      : cell_(cell), call_(call), suspect_(suspect), prober_(prober) {}

  /// Whether some plain value in its place makes the call pass.
  bool matters() {
    const auto passes = std::ranges::count_if(std::array{2, 1, -3},
                                              [&](int value) { return fails(value) == false; });
    // One that fails as an earlier finding does shows that the call is wrong without this value.
    return passes > 0 && (suspect_.is_ordinary() || !failed_elsewhere_);
  }

  FailingValues trace(bool near_miss) {
    const ValueProbe probe = [this](Number value) { return fails(value); };
    if (suspect_.is_ordinary())
      return trace_magnitudes(suspect_.dtype, suspect_.value, probe, near_miss);
    // An infinity that fails together with all large values is only the end of their range.
    for (const Number neighbour : ordinary_neighbours()) {
      if (fails(neighbour) != true) continue;
      FailingValues values = trace_magnitudes(
          suspect_.dtype, nearest_value(suspect_.dtype, neighbour), probe, near_miss);
      if (!Condition::parse("values", values.text).admits_value(suspect_.value, suspect_.dtype))
        values.text += fmt::format(",{}", value_class(suspect_.value, suspect_.dtype));
      return values;
    }
    return {failing_classes(), true};
  }

  void count_trials(const Condition& condition, ValueRegion& region) const {
    for (const auto& [value, failed] : tried_)
      (condition.admits_value(value, suspect_.dtype) ? region.inside : region.outside)
          .count(failed);
  }

 private:
  std::optional<bool> fails(Number wanted) {
    const Number value = nearest_value(suspect_.dtype, wanted);
    const bool out_of_range = is_integral(suspect_.dtype) ? value != wanted
                                                          : value_class(value, suspect_.dtype) !=
                                                                value_class(wanted, suspect_.dtype);
    if (out_of_range) return std::nullopt;
    if (suspect_.is(value)) return true;
    Case call = call_;
    Tensor& tensor = call.inputs[suspect_.slot]->tensor;
    for (int64_t lane = 0; lane < tensor.lanes(); ++lane) {
      if (suspect_.is(tensor.number(lane))) tensor.set(lane, value);
    }
    const uint64_t key = fingerprint(call);
    if (cell_.spec.repair) cell_.spec.repair(call);
    if (fingerprint(call) != key) return std::nullopt;
    const std::optional<bool> failed = prober_.fails(call, cell_);
    failed_elsewhere_ |= !failed && prober_.failed_elsewhere(call);
    if (failed && seen_.emplace(key).second) tried_.emplace_back(value, *failed);
    return failed;
  }

  std::vector<Number> ordinary_neighbours() const {
    const DTypeInfo& type = info(suspect_.dtype);
    if (std::isnan(suspect_.value)) return {};
    if (std::isinf(suspect_.value)) return {std::copysign(Number{type.format.max}, suspect_.value)};
    const Number least = is_integral(suspect_.dtype) ? 1 : 1.5L * type.format.min_normal;
    if (suspect_.value == 0) return {least, -least};
    return {std::copysign(least, suspect_.value)};
  }

  /// NaN and the infinities have paths of their own, so they are one cause only if all three fail.
  std::string failing_classes() {
    const Number tiny =
        is_integral(suspect_.dtype) ? 0 : info(suspect_.dtype).format.min_normal / 2;
    std::vector<Number> family{0, -0.0L, tiny};
    if (!std::isfinite(suspect_.value)) {
      family = {not_a_number, infinity, -infinity};
      if (std::ranges::count_if(family, [&](Number each) { return fails(each) == true; }) < 3)
        std::erase_if(family,
                      [&](Number each) { return std::isnan(each) != std::isnan(suspect_.value); });
    }
    std::vector<std::string_view> classes;
    for (const Number member : family) {
      const std::string_view word =
          value_class(nearest_value(suspect_.dtype, member), suspect_.dtype);
      const bool own = word == value_class(suspect_.value, suspect_.dtype);
      if (std::ranges::count(classes, word) == 0 && (own || fails(member) == true))
        classes.push_back(word);
    }
    return fmt::to_string(fmt::join(classes, ","));
  }

  const Cell& cell_;
  const Case& call_;
  Suspect suspect_;
  Prober& prober_;
  bool failed_elsewhere_ = false;
  std::set<uint64_t> seen_;
  std::vector<std::pair<Number, bool>> tried_;
};

/// `values` speaks of the numbers that feed a wrong result. Indices feed none, and a crash has
/// none.
bool needs_its_name(const Cell& cell, const Finding& finding, const Suspect& suspect) {
  const auto is_data = [](const spec::InputSpec& input) { return input.role == Role::data; };
  if (cell.spec.is_variadic() || std::ranges::count_if(cell.spec.inputs, is_data) < 2) return false;
  if (spec::is_common_feature(cell.spec.input_at(suspect.slot).name)) return false;
  if (is_deadly(finding.failure.kind)) return true;
  const bool first = &finding.smallest.inputs[suspect.slot]->tensor ==
                     first_data_input(cell.spec, finding.smallest);
  return !first && is_integral(suspect.dtype) && (cell.spec.repair || suspect.dtype != cell.dtype);
}

}  // namespace

ValueRegion explain_values(const Cell& cell, const Finding& finding, Prober& prober) {
  constexpr size_t most_suspects = 4;
  std::vector<Suspect> suspects = suspects_in(finding.smallest);
  const auto ordinary = std::ranges::count_if(suspects, [](const Suspect& each) {
    return each.is_ordinary() && !each.is_filler() && !is_integral(each.dtype);
  });
  const bool several =
      std::ranges::count_if(suspects, [](const Suspect& each) { return !each.is_filler(); }) > 1;
  suspects.resize(std::min(suspects.size(), most_suspects));
  ValueRegion region;
  for (const Suspect& suspect : suspects) {
    const bool named = needs_its_name(cell, finding, suspect);
    const std::string feature = named ? cell.spec.input_at(suspect.slot).name : "values";
    // Of two floats that go wrong together, each has a range only while the other stays as it is.
    if (ordinary > 1 && (suspect.is_ordinary() || suspect.is_filler())) break;
    if (find_condition(region.conditions, feature) != nullptr) continue;
    Substitution substitution(cell, finding.smallest, suspect, prober);
    if (!substitution.matters() &&
        !(prober.spent() && !suspect.is_ordinary() && !suspect.is_filler()))
      continue;
    const FailingValues values = substitution.trace(finding.failure.kind == Kind::inaccurate);
    const Condition condition = Condition::parse(feature, values.text);
    // Likewise a closed range of integers: the bases that fail with this one exponent.
    const auto is_closed = [](const Range& range) { return std::isfinite(range.high - range.low); };
    if (several && !is_deadly(finding.failure.kind) &&
        std::ranges::any_of(condition.ranges, is_closed))
      break;
    region.conditions.push_back(condition);
    region.sharp &= values.sharp;
    substitution.count_trials(region.conditions.back(), region);
    if (!is_deadly(finding.failure.kind)) break;
  }
  if (!region.conditions.empty()) return region;
  // The failure needs some pattern of values, rather than any one of them.
  std::set<std::string_view> classes{"normal"};
  for (const Suspect& suspect : suspects) {
    if (ordinary <= 1 || !suspect.is_filler())
      classes.insert(value_class(suspect.value, suspect.dtype));
  }
  return {.conditions = {Condition::parse("values", fmt::to_string(fmt::join(classes, ",")))},
          .sharp = false};
}

}  // namespace opconform::engine
