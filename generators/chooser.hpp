// Recorded choices. Every structural decision of a generator is stored under a key, so that the
// shrinker can edit one, or drop all that belong to an axis, and draw the case again. A key, unlike
// a position in a sequence, keeps its meaning when the choices before it change.
#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "framework/core/condition.hpp"
#include "framework/core/random.hpp"
#include "framework/core/shape.hpp"

namespace opconform::generators {

struct Key {
  Key(const char* feature, int of_axis = -1, int of_slot = -1)
      : name(feature), axis(of_axis), slot(of_slot) {}

  /// Must outlive the choices. A `--where` condition of this name narrows the choice.
  std::string_view name;
  int axis;  ///< The choice goes when this axis is deleted; -1 for none.
  int slot;  ///< Tells apart choices of one name and axis.

  bool operator==(const Key&) const = default;
};

enum class ChoiceKind : uint8_t {
  integer,
  value,     ///< A value of some dtype.
  option,    ///< An index into a list of names.
  presence,  ///< Whether something optional is given.
  rank,
  extent,
  axis,  ///< Names an axis, from either end.
};

struct Choice {
  Key key;
  ChoiceKind kind;
  Range bounds;
  Number simplest;
  Number value;
};
using Choices = std::vector<Choice>;

/// Makes choices, freshly at random or from a record, and records them.
class Chooser {
 public:
  /// With `replayed`, a choice takes its recorded value, brought within bounds, else its simplest.
  /// Recording changes no choice.
  Chooser(const Conditions& where, uint64_t seed, const Choices* replayed, bool records = true);

  bool replaying() const { return replayed_ != nullptr; }
  /// For use inside samplers and for bulk data; anything else drawn from it cannot shrink.
  Random& random() { return random_; }
  const Condition* where(std::string_view feature) const {
    return where_.empty() ? nullptr : find_condition(where_, feature);
  }

  /// `sample()` is called only for a fresh choice. The simplest value is the one nearest zero.
  template <class Sample>
  int64_t integer(Key key, int64_t low, int64_t high, Sample sample,
                  ChoiceKind kind = ChoiceKind::integer) {
    return choose_integer(key, kind, low, high, replaying() ? 0 : saturated(sample()));
  }
  int64_t integer(Key key, int64_t low, int64_t high) {
    return integer(key, low, high, [&] { return random_.between(low, high); });
  }

  /// A value of `dtype`; `sample()` need not round to it.
  template <class Sample>
  Number value(Key key, DType dtype, Number simplest, Sample sample) {
    return choose_value(key, dtype, simplest, replaying() ? 0 : nearest_value(dtype, sample()));
  }

  bool chance(Key key, double probability) {
    return integer(key, 0, 1, [&] { return random_.chance(probability); }) != 0;
  }

  /// Whether the optional input or attribute named by `key` is given.
  bool present(Key key, double probability = 0.7);

  /// An index into `names`, the first being simplest. `preferred` is used unless `--where` objects.
  size_t pick(Key key, std::span<const std::string_view> names, size_t preferred);
  size_t pick(Key key, std::span<const std::string_view> names) {
    return pick(key, names, static_cast<size_t>(random_.between(0, std::ssize(names) - 1)));
  }

  /// `natural` if the condition admits it, some of the time; else a number that it does admit.
  Number narrow(const Condition& condition, Range bounds, DType dtype, Number natural);
  /// The same for a whole number from `low` to `high`, and far quicker.
  int64_t narrow(const Condition& condition, int64_t natural, int64_t low = 0,
                 int64_t high = max_elements);

  Choices take_choices() { return std::move(record_); }

 private:
  static int64_t saturated(std::integral auto number) { return static_cast<int64_t>(number); }
  static int64_t saturated(Number number) {
    return static_cast<int64_t>(nearest_value(DType::int64, number));
  }
  int64_t choose_integer(const Key& key, ChoiceKind kind, int64_t low, int64_t high,
                         int64_t sampled);
  Number choose_value(const Key& key, DType dtype, Number simplest, Number sampled);
  Number replay(const Key& key, ChoiceKind kind, DType dtype, Number simplest) const;
  template <class Real>
  std::optional<Real> draw_within(const Range& range, Real least, Real most, bool admitted,
                                  bool whole);

  const Conditions& where_;
  Random random_;
  const Choices* replayed_;
  bool records_;
  Choices record_;
};

}  // namespace opconform::generators
