#include "framework/spec/case_source.hpp"

#include <fmt/format.h>

#include "framework/core/errors.hpp"
#include "framework/core/text.hpp"
#include "framework/spec/features.hpp"
#include "framework/spec/self_check.hpp"

namespace opconform::spec {

using generators::Drawn;
using generators::Scale;

namespace {

/// By case number, so that a rule which few calls can break still gets its turn.
constexpr int64_t one_invalid_in = 25;

/// Large cases take most of a run, and a kernel splits its work alike in all dtypes. So only an
/// op's first dtype gets all of them, and the others those in the first third of each thousand.
/// Long sums have faults of their own in 16-bit floats, and statistics need every large sample.
bool gets_turn(const OpSpec& spec, DType dtype, Scale scale, int64_t number) {
  return number % 1000 < 360 || dtype == spec.dtypes.front() || spec.statistics ||
         scale == Scale::sweep ||
         (scale == Scale::large && is_float(dtype) && info(dtype).size == 2);
}

/// Once, rather than in every draw. Says whether it did.
bool narrow(generators::Variant& variant, const Conditions& where) {
  const Condition* condition = find_condition(where, variant.name);
  if (condition == nullptr || variant.name == control_variant) return false;
  const auto refused = [&](const std::string& value) { return !condition->admits_text(value); };
  if (std::ranges::all_of(variant.values, refused)) return false;
  std::erase_if(variant.values, refused);
  return true;
}

}  // namespace

Value variant_value(std::string_view text) {
  const auto number = parse_number(text);
  if (number && std::abs(*number) < 0x1p62 &&
      fmt::to_string(static_cast<int64_t>(*number)) == text) {
    return static_cast<int64_t>(*number);
  }
  return std::string(text);
}

generators::Turn breaking_turn(int64_t number) {
  return {Scale::ordinary, number * one_invalid_in + one_invalid_in / 2};
}

CaseSource::CaseSource(const OpSpec& spec, generators::Domain domain)
    : spec_(spec), domain_(std::move(domain)) {
  std::vector<std::string> features = feature_names(spec);
  for (const generators::Variant& variant : domain_.variants) features.push_back(variant.name);
  std::erase_if(domain_.where, [&](const Condition& condition) {
    return std::ranges::count(features, base_feature(condition)) == 0;
  });
  domain_.in_place = domain_.in_place && spec.in_place;
  unmet_ = domain_.where;
  for (generators::Variant& variant : domain_.variants) {
    if (narrow(variant, domain_.where))
      std::erase_if(unmet_, [&](const Condition& each) { return each.feature == variant.name; });
    std::vector<Value>& values = variant_values_.emplace_back();
    for (const std::string& text : variant.values) values.push_back(variant_value(text));
    if (variant.name == control_variant) values.resize(1);
  }
  // An invalid call has no derived features, so it could never fit a condition on one.
  const bool only_valid = std::ranges::any_of(spec.features, [&](const DerivedFeature& feature) {
    return find_condition(domain_.where, feature.name) != nullptr;
  });
  for (const Rule& rule : spec.rules) {
    if (!rule.breaker || !domain_.validates || only_valid) continue;
    breakable_.push_back(&rule);
    breakable_ids_.emplace_back(rule.id);
  }
}

int64_t CaseSource::sweep_cases() const {
  const int bits = 8 * info(domain_.dtype).size;
  const bool narrows_data = std::ranges::any_of(domain_.where, [&](const Condition& condition) {
    const std::string& feature = condition.feature;
    if (feature == "layout") return !condition.admits("contiguous");
    return feature != "dtype" && feature != "in_place" && feature != "broken_rule" &&
           std::ranges::count(domain_.variants, condition.feature, &generators::Variant::name) ==
               0 &&
           std::ranges::count(spec_.attributes, condition.feature, &AttributeSpec::name) == 0;
  });
  if (narrows_data || (bits != 16 && domain_.dtype != DType::float32)) return 0;
  const bool one_setting =
      std::ranges::any_of(spec_.attributes, [&](const AttributeSpec& attribute) {
        const Condition* condition = find_condition(domain_.where, attribute.name);
        return condition != nullptr && condition->words.size() == 1;
      });
  return std::min(spec_.sweeps, one_setting ? 1 : spec_.sweeps) *
         ((int64_t{1} << bits) / generators::sweep_length);
}

const Rule* CaseSource::pick_rule_to_break(Draw& draw) const {
  if (breakable_.empty()) return nullptr;
  const bool breaks = draw.turn().scale == Scale::ordinary &&
                      draw.turn().ordinal % one_invalid_in == one_invalid_in / 2;
  const int64_t preferred =
      breaks ? 1 + draw.turn().ordinal / one_invalid_in % std::ssize(breakable_) : 0;
  const size_t picked = draw.pick("broken_rule", breakable_ids_, static_cast<size_t>(preferred));
  return picked == 0 ? nullptr : breakable_[picked - 1];
}

void CaseSource::draw_circumstances(Draw& draw) const {
  Case& call = draw.call();
  call.variant.reserve(variant_values_.size());
  for (const std::vector<Value>& values : variant_values_) {
    const std::string& name = domain_.variants[call.variant.size()].name;
    // The first route is the likeliest to be supported. A sweep, the one chance to meet each input,
    // takes it. So does every third case among many routes, or what only the newest of twenty
    // opsets can say would seldom run.
    constexpr size_t many = 5;
    const bool plainest = draw.turn().scale == Scale::sweep ||
                          (values.size() >= many && draw.turn().ordinal % 3 == 0);
    const int64_t last = std::ssize(values) - 1;
    const int64_t picked = draw.integer(
        name.c_str(), 0, last, [&] { return plainest ? 0 : draw.random().between(0, last); },
        generators::ChoiceKind::option);
    call.variant.push_back({name, values[static_cast<size_t>(picked)]});
  }
  if (domain_.in_place && draw.chance("in_place", 0.2) && call.inputs[0]->layout.strides.empty()) {
    const Assessment assessment = assess(spec_, call);
    call.in_place = assessment.broken == nullptr &&
                    assessment.signature.outputs[0] == call.inputs[0]->tensor.type();
  }
  call.guard_start =
      draw.integer("guard_start", 0, 1, [&] { return draw.turn().ordinal % 2; }) != 0;
}

std::optional<CaseSource::Attempt> CaseSource::attempt(const generators::Recipe& recipe) const {
  try {
    Draw draw(domain_, recipe);
    draw.call().op = spec_.name;
    spec_.draw(draw);
    if (spec_.repair) spec_.repair(draw.call());
    // What the shrinker forces on a generator is not its own doing.
    if (recipe.replayed == nullptr) check_drawn_call(spec_, draw.call(), domain_.dtype);
    draw_circumstances(draw);
    const Rule* rule = pick_rule_to_break(draw);
    if (rule != nullptr) {
      if (!rule->breaker(draw)) return std::nullopt;
      draw.call().in_place = false;
    }
    return Attempt{draw.finish(), rule};
  } catch (const generators::Rejected&) {
    return std::nullopt;
  }
}

std::optional<Drawn> CaseSource::draw(const generators::Recipe& recipe) const {
  std::optional<Attempt> made = attempt(recipe);
  if (!made || (made->to_break && assess(spec_, made->drawn.call).broken != made->to_break))
    return std::nullopt;
  return std::move(made->drawn);
}

bool CaseSource::fits(const Case& call, const Assessment& assessment, bool as_filled) const {
  if (assessment.needs_validation() && !domain_.validates) return false;
  const auto too_large = [&](const TensorType& output) {
    return element_count(output.shape) > domain_.most_elements ||
           std::ranges::any_of(output.shape, [](int64_t extent) { return extent > max_elements; });
  };
  if (std::ranges::any_of(assessment.signature.outputs, too_large)) return false;
  return std::ranges::all_of(as_filled ? unmet_ : domain_.where, [&](const Condition& condition) {
    if (as_filled && condition.feature == "values" && condition.words.empty() &&
        std::ranges::all_of(call.data_inputs(), [&](const Input* input) {
          return input->tensor.size() == 0 ||
                 condition.admits_value(input->tensor.number(0), input->tensor.dtype());
        })) {
      return true;
    }
    return holds(condition, Quantifier::every, Call(spec_, call), assessment);
  });
}

std::optional<Candidate> CaseSource::fresh(uint64_t seed, generators::Turn turn,
                                           bool records) const {
  // Most conditions are met by construction. The rest, and rules that cannot be broken in some
  // shapes, take a few tries.
  constexpr int attempts = 200;
  constexpr int attempts_at_scale = 8;
  Random seeds(seed);
  for (int tried = 0; tried < attempts; ++tried) {
    if (tried == attempts_at_scale) turn.scale = Scale::ordinary;
    if (tried == attempts_to_break_a_rule) ++turn.ordinal;
    std::optional<Attempt> made = attempt({.seed = seeds.bits(),
                                           .turn = turn,
                                           .most_elements = domain_.most_elements,
                                           .records = records});
    if (!made) continue;
    const Case& call = made->drawn.call;
    Assessment assessment = assess(spec_, call);
    if (assessment.broken != made->to_break) {
      if (made->to_break != nullptr || !domain_.where.empty()) continue;
      throw SpecError(fmt::format("its generator breaks its own rule {} in {}",
                                  assessment.broken->id, describe_call(spec_, call)));
    }
    if (assessment.broken == nullptr) check_signature(call, assessment.signature);
    if (fits(call, assessment, true))
      return Candidate{std::move(made->drawn), std::move(assessment)};
  }
  if (domain_.where.empty()) throw SpecError("nearly all of its draws are rejected");
  return std::nullopt;
}

std::optional<Candidate> CaseSource::numbered(uint64_t run_seed, int64_t number,
                                              bool records) const {
  const int64_t sweeps = info(domain_.dtype).size == 2 ? sweep_cases() : 0;
  generators::Turn turn = generators::turn_of(number, sweeps);
  if (!gets_turn(spec_, domain_.dtype, turn.scale, number)) turn = {Scale::ordinary, number};
  return fresh(generators::case_seed(run_seed, spec_.name, domain_.dtype, number), turn, records);
}

generators::ShrinkProblem CaseSource::shrink_problem(std::function<bool(const Case&)> fails) const {
  return {.draw = [this](const generators::Recipe& recipe) { return draw(recipe); },
          .admit = [this](const Case& call) -> std::optional<std::vector<TensorType>> {
            Assessment assessment = assess(spec_, call);
            const bool never_sent = assessment.broken != nullptr && !assessment.broken->breaker;
            if (never_sent || !fits(call, assessment, false)) return std::nullopt;
            return std::move(assessment.signature.outputs);
          },
          .repair =
              [this](Case& call) {
                if (spec_.repair) spec_.repair(call);
              },
          .fails = std::move(fails)};
}

}  // namespace opconform::spec
