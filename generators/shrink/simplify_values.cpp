#include "generators/shrink/simplify_values.hpp"

#include <algorithm>

#include "generators/shrink/simplicity.hpp"

namespace opconform::generators {
namespace {

/// Where more values than this all matter, taking them one by one costs more than it tells.
constexpr size_t most_pieces = 24;

class ValueSimplifier {
 public:
  ValueSimplifier(Case& call, Input& input, const std::function<bool(const Case&)>& still_fails)
      : call_(call), input_(input), tensor_(input.tensor), still_fails_(still_fails) {}

  bool changed() const { return changed_; }

  /// Replaces ever smaller pieces with `background`, and looks only inside those that resist.
  void clear_to(double background) {
    if (background < info(tensor_.dtype()).lowest) return;
    std::vector<Piece> pieces{{0, tensor_.lanes()}};
    while (!pieces.empty() && pieces.size() <= 2 * most_pieces) {
      std::vector<Piece> halves;
      for (const Piece piece : pieces) {
        if (is_clear(piece, background) || replace(piece, background)) continue;
        const int64_t middle = (piece.begin + piece.end) / 2;
        if (middle > piece.begin)
          halves.insert(halves.end(), {{piece.begin, middle}, {middle, piece.end}});
      }
      pieces = std::move(halves);
    }
  }

  void round_the_rest() {
    std::vector<int64_t> lanes;
    for (int64_t lane = 0; lane < tensor_.lanes() && lanes.size() <= most_pieces; ++lane) {
      if (!is_clear({lane, lane + 1}, 1)) lanes.push_back(lane);
    }
    if (lanes.size() > most_pieces) return;
    for (const int64_t lane : lanes) {
      const Number value = tensor_.number(lane);
      for (const Number simpler : simpler_numbers(value)) {
        const bool gains =
            awkwardness(nearest_value(tensor_.dtype(), simpler)) < awkwardness(value);
        if (gains && replace({lane, lane + 1}, simpler)) break;
      }
      // Drops a NaN's sign and payload, unless they matter.
      if (std::isnan(tensor_.real(lane))) replace({lane, lane + 1}, not_a_number);
    }
  }

 private:
  struct Piece {
    int64_t begin;
    int64_t end;
  };

  /// Zeros count as clear against any background, so that two rounds cannot undo each other.
  bool is_clear(Piece piece, double background) const {
    for (int64_t lane = piece.begin; lane < piece.end; ++lane) {
      const double value = tensor_.real(lane);
      if (std::signbit(value) || (value != 0 && value != background)) return false;
    }
    return true;
  }

  bool replace(Piece piece, Number value) {
    Tensor before = tensor_;
    const Tensor rounded = Tensor::scalar(tensor_.dtype(), value);
    for (int64_t lane = piece.begin; lane < piece.end; ++lane) {
      if (is_complex(tensor_.dtype())) {
        tensor_.set(lane, value);
      } else {
        tensor_.copy(lane, rounded, 0);
      }
    }
    repeat_along_broadcast_axes(tensor_, input_.layout);
    if (tensor_ != before && still_fails_(call_)) return changed_ = true;
    tensor_ = std::move(before);
    return false;
  }

  Case& call_;
  Input& input_;
  Tensor& tensor_;
  const std::function<bool(const Case&)>& still_fails_;
  bool changed_ = false;
};

}  // namespace

bool simplify_values(Case& call, const std::function<bool(const Case&)>& still_fails) {
  std::vector<ValueSimplifier> simplifiers;
  for (Input* input : call.data_inputs()) simplifiers.emplace_back(call, *input, still_fails);
  for (ValueSimplifier& simplifier : simplifiers) simplifier.clear_to(0);
  for (ValueSimplifier& simplifier : simplifiers) simplifier.clear_to(1);
  for (ValueSimplifier& simplifier : simplifiers) simplifier.round_the_rest();
  return std::ranges::any_of(simplifiers, &ValueSimplifier::changed);
}

}  // namespace opconform::generators
