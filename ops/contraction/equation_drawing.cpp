#include "ops/contraction/equation_drawing.hpp"

#include <utility>

namespace opconform::ops {
namespace {

constexpr int most_operands = 4;
constexpr int output_slot = most_operands;

struct Axis {
  int number;
  int64_t extent;
  bool elided = false;
  char letter = 0;
  bool kept = false;
  std::array<int64_t, most_operands> uses{};  ///< How often each operand has it.
};

class EquationDrawer {
 public:
  explicit EquationDrawer(Draw& draw)
      : draw_(draw),
        random_(draw.random()),
        whole_(draw.where("shape") || draw.where("rank") || draw.where("elements")) {
    const Shape shape = draw.shape({.most_rank = whole_ || draw.replaying() ? max_rank : 6});
    operands_ = static_cast<int>(draw.integer(
        "operands", 1, most_operands, [&] { return 1 + random_.weighted({28, 54, 14, 4}); }));
    has_ellipsis_ = draw.chance("has_ellipsis", 0.3);
    for (const int64_t extent : shape) add_axis(extent);
  }

  void finish() {
    const bool implicit = draw_.chance("implicit", 0.25);
    const std::string space = draw_.chance("spaced", 0.15) ? " " : "";
    int64_t terms = 1;
    for (const Axis& axis : axes_) terms *= axis.kept || axis.elided ? 1 : axis.extent;
    std::string equation;
    for (int slot = 0; slot < operands_; ++slot) {
      Shape shape;
      equation += (slot > 0 ? "," + space : "") + term(slot, shape);
      draw_.data(shape, {.terms = terms, .never_sparse = slot > 0});
    }
    Shape unused;
    if (!implicit) equation += space + "->" + space + term(output_slot, unused);
    draw_.set("equation", equation);
  }

 private:
  void add_axis(int64_t extent) {
    Axis axis{static_cast<int>(axes_.size()), extent};
    axis.elided = has_ellipsis_ && draw_.chance({"elided", axis.number}, 0.4);
    if (!axis.elided) {
      axis.letter = draw_letter(axis.number);
      axis.kept = !draw_.chance({"summed", axis.number}, 0.42);
      draw_uses(axis);
    }
    axes_.push_back(axis);
  }

  char draw_letter(int number) {
    constexpr int letters = 26;
    const char first = draw_.chance({"capital", number}, 0.015) ? 'A' : 'a';
    int64_t place = draw_.integer({"letter", number}, 0, letters - 1);
    while (std::ranges::count(axes_, first + place, &Axis::letter) > 0)
      place = (place + 1) % letters;
    return static_cast<char>(first + place);
  }

  void draw_uses(Axis& axis) {
    const double share = whole_ ? 1 : axis.kept ? 0.35 : 0.7;
    const int64_t owner = draw_.integer({"owner", axis.number}, 0, operands_ - 1);
    for (int slot = 0; slot < operands_; ++slot) {
      const int64_t least = slot == owner ? 1 : 0;
      axis.uses[static_cast<size_t>(slot)] =
          draw_.integer({"uses", axis.number, slot}, least, 3, [&]() -> int64_t {
            if (slot != owner && !random_.chance(share)) return 0;
            const bool may_repeat =
                !whole_ && axis.extent < 20 && draw_.turn().scale == generators::Scale::ordinary;
            return 1 + (may_repeat ? random_.weighted({90, 9, 1}) : 0);
          });
    }
  }

  /// Writes one term, and appends its extents to `shape`.
  std::string term(int slot, Shape& shape) {
    const bool shuffled = !draw_.where("shape") && random_.chance(0.7);
    std::vector<std::pair<int64_t, const Axis*>> placed;
    const auto place = [&](const Axis* axis, int use) {
      const Key key{"place", axis ? axis->number : -1, 3 * slot + use};
      placed.emplace_back(
          draw_.integer(key, 0, 5, [&] { return shuffled ? random_.between(0, 5) : 0; }), axis);
    };
    if (has_ellipsis_ &&
        (slot == 0 || !draw_.chance({"lacks_ellipsis", -1, slot}, whole_                ? 0
                                                                  : slot == output_slot ? 0.06
                                                                                        : 0.15)))
      place(nullptr, 0);
    for (const Axis& axis : axes_) {
      const int64_t uses =
          slot == output_slot ? int64_t{axis.kept} : axis.uses[static_cast<size_t>(slot)];
      for (int use = 0; use < uses; ++use) place(&axis, use);
    }
    std::ranges::stable_sort(placed, {}, [](const auto& entry) { return entry.first; });
    std::string text;
    for (const auto& [order, axis] : placed) {
      text += axis ? std::string(1, axis->letter) : "...";
      if (slot == output_slot) continue;
      if (axis == nullptr) {
        append_elided(slot, shape);
      } else {
        shape.push_back(axis->uses[static_cast<size_t>(slot)] == 1 ? extent_in(*axis, slot, 0.03)
                                                                   : axis->extent);
      }
    }
    // Repeats multiply the elements.
    if (std::ssize(shape) > max_rank || (!whole_ && element_count(shape) > 1 << 22))
      throw generators::Rejected();
    return text;
  }

  void append_elided(int slot, Shape& shape) {
    bool skips_one = operands_ > 1 && draw_.backend_validates() &&
                     draw_.chance({"short_ellipsis", -1, slot}, 0.03);
    for (const Axis& axis : axes_) {
      if (axis.elided && !std::exchange(skips_one, false))
        shape.push_back(extent_in(axis, slot, 0.2));
    }
  }

  int64_t extent_in(const Axis& axis, int slot, double stretches) {
    return draw_.chance({"stretched", axis.number, slot}, whole_ || operands_ == 1 ? 0 : stretches)
               ? 1
               : axis.extent;
  }

  using Key = generators::Key;

  Draw& draw_;
  Random& random_;
  bool whole_;  ///< `--where` speaks of each operand's size, so each has every axis once.
  int operands_ = 1;
  bool has_ellipsis_ = false;
  std::vector<Axis> axes_;
};

}  // namespace

void draw_einsum(Draw& draw) { EquationDrawer(draw).finish(); }

}  // namespace opconform::ops
