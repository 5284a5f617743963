#include "ops/resize/nearest.hpp"

namespace opconform::ops {
namespace {

/// nearest_mode, as a shift followed by rounding in one direction.
class Rounding {
 public:
  explicit Rounding(std::string_view mode)
      : upward_(mode == "ceil" || mode == "round_prefer_floor"),
        shift_(!mode.starts_with("round") ? 0
               : upward_                  ? -0.5
                                          : 0.5) {}

  bool is_tie(double x) const { return x + shift_ == std::floor(x + shift_); }
  int64_t index(double x, int64_t extent) const {
    const double rounded = upward_ ? std::ceil(x + shift_) : std::floor(x + shift_);
    return static_cast<int64_t>(std::clamp(rounded, 0.0, static_cast<double>(extent - 1)));
  }

 private:
  bool upward_;
  double shift_;
};

/// The elements of one axis that a position of the output may take.
struct Pick {
  int64_t ideal, low, high;
  Outside outside;
};

class Picker {
 public:
  Picker(const Call& call, const Grid& grid, Output& output)
      : call_(call), x_(call.input(0)), output_(output), strides_(row_major_strides(x_.shape())) {
    const Rounding rounding(call.text("nearest_mode"));
    for (const ResizedAxis& axis : grid.axes) {
      const Coordinates coordinates = axis.coordinates(grid.transform);
      std::vector<Pick>& picks = picks_.emplace_back();
      for (const Outside outside : grid.outside(axis)) {
        const auto x = static_cast<double>(coordinates.at(std::ssize(picks)));
        const bool settled = coordinates.has_exact_ties && rounding.is_tie(x);
        const double doubt = settled ? 0 : coordinates.doubt(x, float32_format.unit_roundoff());
        picks.push_back({rounding.index(x, axis.extent), rounding.index(x - doubt, axis.extent),
                         rounding.index(x + doubt, axis.extent), outside});
      }
    }
    current_.resize(picks_.size());
  }

  void visit(size_t axis, int64_t source, bool in_doubt, Outside outside) {
    if (axis < picks_.size()) {
      for (const Pick& pick : picks_[axis]) {
        current_[axis] = &pick;
        visit(axis + 1, source + pick.ideal * strides_[axis], in_doubt || pick.low != pick.high,
              std::max(outside, pick.outside));
      }
    } else if (outside != Outside::no) {
      expect_outside(call_, output_, index_++, outside);
    } else {
      if (in_doubt && !output_.is_recording()) source = find_taken(0, 0).value_or(source);
      output_.expect_copy(index_++, x_, source);
    }
  }

 private:
  /// A candidate that has the bits of the kernel's result.
  std::optional<int64_t> find_taken(size_t axis, int64_t source) const {
    if (axis == picks_.size()) {
      const bool both_nan = std::isnan(x_.real(source)) && std::isnan(output_.got().real(index_)) &&
                            is_float(x_.dtype());
      return both_nan || std::ranges::equal(x_.element(source), output_.got().element(index_))
                 ? std::optional(source)
                 : std::nullopt;
    }
    for (int64_t at = current_[axis]->low; at <= current_[axis]->high; ++at) {
      if (const auto found = find_taken(axis + 1, source + at * strides_[axis])) return found;
    }
    return std::nullopt;
  }

  const Call& call_;
  const Tensor& x_;
  Output& output_;
  Shape strides_;
  std::vector<std::vector<Pick>> picks_;  ///< For each axis and position.
  std::vector<const Pick*> current_;
  int64_t index_ = 0;
};

}  // namespace

void expect_nearest(const Call& call, const Grid& grid, Output& output) {
  Picker(call, grid, output).visit(0, 0, false, Outside::no);
}

int64_t count_fragile_ties(const Call& call, const Grid& grid) {
  if (call.text("mode") != "nearest") return 0;
  const Rounding rounding(call.text("nearest_mode"));
  int64_t count = 0;
  for (const ResizedAxis& axis : grid.axes) {
    const Coordinates coordinates = axis.coordinates(grid.transform);
    const Number step = std::abs(coordinates.slope / coordinates.divisor);
    if (step == 0 || axis.extent < 2 || step == std::ldexp(1.0, std::ilogb(step))) continue;
    for (int64_t i = 0; i < axis.output; ++i) {
      const auto x = static_cast<double>(coordinates.at(i));
      count += x != 0 && rounding.is_tie(x) ? 1 : 0;
    }
  }
  return count;
}

}  // namespace opconform::ops
