#include "framework/engine/explain/explain.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/engine/case_size.hpp"
#include "framework/engine/explain/region_fit.hpp"
#include "framework/engine/explain/value_region.hpp"
#include "framework/engine/explain/variations.hpp"
#include "framework/spec/features.hpp"
#include "generators/shrink/transplant.hpp"

namespace opconform::engine {
namespace {

using generators::Choices;
using generators::Transplant;

constexpr ProbeBudget value_budget{12, 2, 2'000'000};
constexpr ProbeBudget dtype_budget{16, 1, 6'000'000};
constexpr ProbeBudget setting_budget{10, 2, 6'000'000};
constexpr ProbeBudget neighbour_budget{10, 1};
constexpr ProbeBudget crossing_budget{8, 1};
constexpr int crossings = 60;

/// A value of another dtype that plays the same part, if there is one.
std::optional<Number> counterpart(Number value, DType from, DType to) {
  if (value_class(value, from) == "subnormal" && !is_integral(to))
    value = std::copysign(Number{info(to).format.min_normal} / 2, value);
  const Number nearest = nearest_value(to, value);
  const bool alike = is_integral(to) ? nearest == value && value_class(value, from) != "-0.0"
                                     : value_class(nearest, to) == value_class(value, to) &&
                                           std::isfinite(nearest) == std::isfinite(value);
  return alike ? std::optional(nearest) : std::nullopt;
}

bool convert_data(Case& target, const Case& source) {
  const auto into = target.data_inputs();
  const auto from = source.data_inputs();
  if (into.size() != from.size()) return false;
  for (size_t i = 0; i < into.size(); ++i) {
    Tensor& tensor = into[i]->tensor;
    const Tensor& given = from[i]->tensor;
    if (tensor.lanes() != given.lanes()) return false;
    for (int64_t lane = 0; lane < tensor.lanes(); ++lane) {
      const auto value = counterpart(given.number(lane), given.dtype(), tensor.dtype());
      if (!value) return false;
      tensor.set(lane, *value);
    }
  }
  return true;
}

/// Whether it has strides that repeat elements, or that move none. Its passing then says little.
bool hides_faults(const Case& call) {
  return std::ranges::any_of(call.data_inputs(), [](const Input* input) {
    const Shape& shape = input->tensor.shape();
    const Shape& strides = input->layout.strides;
    const Shape packed = row_major_strides(shape);
    bool moves = false;
    for (size_t axis = 0; axis < strides.size(); ++axis) {
      if (shape[axis] < 2) continue;
      if (strides[axis] == 0) return true;
      moves |= strides[axis] != packed[axis];
    }
    return !strides.empty() && !moves;
  });
}

class Explainer {
 public:
  Explainer(Finding& finding, const generators::Shrunk& shrunk, const Cell& cell,
            Examiner& examiner, const Regions& taken, const ProbeListener& listener)
      : finding_(finding),
        choices_(shrunk.drawn.choices),
        needs_values_(shrunk.needs_its_values),
        cell_(&cell),
        prober_(cell, examiner, finding, taken, listener),
        base_(finding.smallest) {
    const spec::Assessment assessment = assess(cell.spec, base_);
    most_work_ = std::max<int64_t>(4096, 3 * case_work(base_, assessment));
    if (assessment.broken != nullptr) require("broken_rule", assessment.broken->id);
    finding_.sharp = true;
  }

  void vary_values() {
    if (base_.data_inputs().empty()) return;
    if (!needs_values_) {
      finding_.indifferent.emplace_back("values");
      return;
    }
    prober_.begin(value_budget);
    const ValueRegion values = explain_values(*cell_, finding_, prober_);
    value_conditions_ = values.conditions;
    finding_.inside += values.inside;
    finding_.outside += values.outside;
    finding_.sharp = values.sharp;
  }

  /// A fault that needs no values is then explained in the first dtype that has it, so that all its
  /// cells arrive at one region and share the cost of their crashes.
  void vary_dtype() {
    const Cell& own = *cell_;
    prober_.begin(dtype_budget);
    std::vector<std::string_view> failing;
    // Dtypes that the run leaves out are not tried, so nothing is claimed of them.
    bool matters = !own.has_all_its_kin();
    for (const Cell* other : *own.kin) {
      matters |= other != &own && prober_.spent();
      std::optional<Case> call = other == &own ? finding_.smallest : in_dtype_of(*other);
      const std::optional<bool> failed = call ? prober_.fails(*call, *other) : std::nullopt;
      // The other region may not take in the values beside this one.
      if (call && needs_values_ && prober_.failed_on_taken_values(*call)) {
        failing.push_back(name(other->dtype));
        continue;
      }
      // A few bits cannot tell right from wrong every time.
      const bool coarse = other->dtype == DType::boolean || info(other->dtype).bits < 8;
      if (failed == false && coarse) continue;
      matters |= failed == false || (!failed && needs_values_ && !needs_special_values());
      if (failed && other != &own) (*failed ? finding_.inside : finding_.outside).count(*failed);
      if (failed != true) continue;
      if (failing.empty() && !needs_values_) std::tie(cell_, base_) = std::pair(other, *call);
      failing.push_back(name(other->dtype));
    }
    matters |= failing.size() == 1 && own.kin->size() > 1;
    if (matters) require("dtype", fmt::to_string(fmt::join(failing, ",")));
    if (!matters && failing.size() > 1)
      finding_.indifferent.emplace(finding_.indifferent.begin(), "dtype");
  }

  void vary_structure() {
    observations_.push_back({base_, assess(cell_->spec, base_), true, true});
    seen_.insert(fingerprint(base_));
    prober_.begin(setting_budget);
    for (Case& call : other_settings(*cell_, base_)) {
      if (needs_values_)
        observe({&call, 1}, true);
      else
        fill_and_observe(call, true);
    }
    for (const auto neighbours : {smaller_neighbours, other_neighbours}) {
      prober_.begin(neighbour_budget);
      for (const Choices& choices : neighbours(choices_)) observe_choices(choices, true);
    }
    prober_.begin(crossing_budget);
    Random random(0);
    for (int turn = 0; turn < crossings && !prober_.spent(); ++turn) {
      if (const auto foreign = draw(*cell_, {.seed = random.bits()}))
        observe_choices(crossed(choices_, foreign->choices, 0.2 + 0.25 * (turn % 3), random),
                        false);
    }
  }

  void conclude(const Cell& own) {
    const Kind kind = finding_.failure.kind;
    const bool noisy = kind == Kind::distribution || kind == Kind::nondeterministic;
    const FittedRegion fitted =
        fit_region(*cell_, observations_,
                   {.depends_on_data = needs_values_ || noisy,
                    .separates_modes = is_of_values(kind) || kind == Kind::wrong_shape});
    const spec::Call call(own.spec, finding_.smallest);
    const spec::Assessment assessment = assess(own.spec, finding_.smallest);
    for (const Conditions& conditions :
         {fitted.conditions, settings_pinned_by_where(), value_conditions_}) {
      for (const Condition& condition : conditions) {
        if (find_condition(finding_.region, condition.feature) == nullptr &&
            holds(condition, spec::Quantifier::some, call, assessment))
          finding_.region.push_back(condition);
      }
    }
    finding_.inside += fitted.inside;
    finding_.outside += fitted.outside;
    finding_.sharp &= fitted.is_solid() && !noisy;
    for (const std::string& feature : fitted.indifferent) {
      if (find_condition(finding_.region, feature) == nullptr)
        finding_.indifferent.push_back(feature);
    }
    finding_.other_kinds = prober_.kinds_inside(finding_.region);
  }

 private:
  void require(std::string_view feature, std::string_view values) {
    finding_.region.push_back(Condition::parse(feature, values));
  }

  bool needs_special_values() const {
    return std::ranges::any_of(value_conditions_, names_special_values);
  }

  /// Their other values were never tried.
  Conditions settings_pinned_by_where() const {
    const std::vector<Setting> settings = settings_of(*cell_);
    Conditions pinned = cell_->source->domain().where;
    std::erase_if(pinned, [&](const Condition& condition) {
      return std::ranges::count(settings, condition.feature, &Setting::name) == 0;
    });
    return pinned;
  }

  /// With no data yet.
  std::optional<generators::Drawn> draw(const Cell& cell, generators::Recipe recipe) const {
    recipe.fills_data = false;
    recipe.most_elements = most_work_;
    return cell.source->shrink_problem(nullptr).draw(recipe);
  }

  std::optional<Case> in_dtype_of(const Cell& other) const {
    if (prober_.spent()) return std::nullopt;
    auto drawn = draw(other, {.replayed = &choices_});
    if (!drawn) return std::nullopt;
    if (!needs_values_)
      transplant(drawn->call, base_, Transplant::plain);
    else if (!convert_data(drawn->call, finding_.smallest))
      return std::nullopt;
    if (other.spec.repair) other.spec.repair(drawn->call);
    return std::move(drawn->call);
  }

  void observe_choices(const Choices& choices, bool near) {
    if (prober_.spent()) return;
    if (const auto drawn = draw(*cell_, {.replayed = &choices}))
      fill_and_observe(drawn->call, near);
  }

  /// The values that matter may have to lie first, last or everywhere, so each way is tried.
  void fill_and_observe(const Case& shaped, bool near) {
    using enum Transplant;
    std::vector<Case> fillings;
    for (const Transplant way : {plain, crop_start, repeat, pack_end}) {
      if ((way == plain) == needs_values_) continue;
      Case call = shaped;
      if (!transplant(call, base_, way)) continue;
      if (cell_->spec.repair) cell_->spec.repair(call);
      fillings.push_back(std::move(call));
    }
    observe(fillings, near);
  }

  /// One variation, which fails if any of its fillings does.
  void observe(std::span<Case> fillings, bool near) {
    if (fillings.empty() || !seen_.insert(fingerprint(fillings[0])).second) return;
    std::optional<Observation> observation;
    for (Case& call : fillings) {
      spec::Assessment assessment = assess(cell_->spec, call);
      if (!can_show_the_fault(call, assessment)) continue;
      const std::optional<bool> failed = prober_.fails(call, *cell_);
      if (!failed) {
        if (prober_.failed_elsewhere(call))
          observations_.push_back({std::move(call), std::move(assessment), true, near, true});
        return;
      }
      observation = {std::move(call), std::move(assessment), *failed, near};
      if (*failed) break;
    }
    if (observation &&
        (observation->failed || !hides_faults(observation->call) || hides_faults(base_)))
      observations_.push_back(std::move(*observation));
  }

  bool can_show_the_fault(const Case& call, const spec::Assessment& assessment) const {
    const bool has_results = std::ranges::any_of(
        assessment.signature.outputs,
        [](const TensorType& output) { return element_count(output.shape) > 0; });
    return case_work(call, assessment) <= 2 * most_work_ &&
           (has_results || !is_of_values(finding_.failure.kind)) &&
           contains(value_conditions_, spec::Call(cell_->spec, call), assessment);
  }

  Finding& finding_;
  const Choices& choices_;
  bool needs_values_;
  const Cell* cell_;  ///< Where the structure is varied.
  Prober prober_;
  Case base_;  ///< The smallest case, in that cell's dtype.
  int64_t most_work_;
  Conditions value_conditions_;
  Observations observations_;
  std::set<uint64_t> seen_;
};

}  // namespace

void explain(Finding& finding, const generators::Shrunk& shrunk, const Cell& cell,
             Examiner& examiner, const Regions& taken, const ProbeListener& listener) {
  Explainer explainer(finding, shrunk, cell, examiner, taken, listener);
  explainer.vary_values();
  explainer.vary_dtype();
  explainer.vary_structure();
  explainer.conclude(cell);
}

}  // namespace opconform::engine
