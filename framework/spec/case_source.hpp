#pragma once

#include "framework/spec/call.hpp"
#include "generators/shrink/shrinker.hpp"

namespace opconform::spec {

/// A variant of this name is never drawn at other than its first value; see `Control`.
inline constexpr std::string_view control_variant = "control";

/// A variant's value as a case holds it: an integer if it spells one.
Value variant_value(std::string_view text);

/// The turn of the cell's invalid call of this number, where a backend validates.
generators::Turn breaking_turn(int64_t number);

/// Some rules can be broken only in some shapes.
inline constexpr int attempts_to_break_a_rule = 24;

struct Candidate {
  generators::Drawn drawn;
  Assessment assessment;
};

/// The cases of one cell.
class CaseSource {
 public:
  /// Conditions on features that neither the op nor its variants have are dropped.
  CaseSource(const OpSpec& spec, generators::Domain domain);

  const OpSpec& spec() const { return spec_; }
  const generators::Domain& domain() const { return domain_; }

  /// Depends on nothing but its arguments and the domain. Nothing if no case fits `--where`.
  /// It is quicker, and the same case, without the record of its choices that shrinking needs.
  std::optional<Candidate> numbered(uint64_t run_seed, int64_t number, bool records = true) const;
  std::optional<Candidate> fresh(uint64_t seed, generators::Turn turn, bool records = true) const;

  /// How many cases it takes to meet every value of the dtype; 0 if the op has no sweeps.
  int64_t sweep_cases() const;

  generators::ShrinkProblem shrink_problem(std::function<bool(const Case&)> fails) const;

 private:
  struct Attempt {
    generators::Drawn drawn;
    const Rule* to_break;  ///< Whether it does is yet to be seen.
  };

  std::optional<Attempt> attempt(const generators::Recipe& recipe) const;
  std::optional<generators::Drawn> draw(const generators::Recipe& recipe) const;
  void draw_circumstances(Draw& draw) const;
  const Rule* pick_rule_to_break(Draw& draw) const;
  /// `as_filled` skips the test of data values, which a fresh draw meets by construction.
  bool fits(const Case& call, const Assessment& assessment, bool as_filled) const;

  const OpSpec& spec_;
  generators::Domain domain_;
  std::vector<std::vector<Value>> variant_values_;  ///< Those that may be drawn, of each variant.
  Conditions unmet_;  ///< Of `domain_.where`, those that the choice of variants does not meet.
  std::vector<const Rule*> breakable_;
  std::vector<std::string_view> breakable_ids_{"none"};
};

}  // namespace opconform::spec
