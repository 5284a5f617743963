#include "generators/draw.hpp"

#include "framework/core/names.hpp"
#include "generators/special_values.hpp"

namespace opconform::generators {

Draw::Draw(const Domain& domain, const Recipe& recipe)
    : Chooser(domain.where, recipe.seed, recipe.replayed, recipe.records),
      domain_(domain),
      recipe_(recipe) {
  // So that a reference to one input outlasts the adding of the next.
  call_.inputs.reserve(12);
}

int Draw::rank(int least, int most, auto sample) {
  return static_cast<int>(integer("rank", least, most, sample, ChoiceKind::rank));
}

int64_t Draw::extent(Key key, int64_t least, int64_t planned) {
  return integer(key, least, max_elements, [&] { return planned; }, ChoiceKind::extent);
}

std::optional<Shape> Draw::asked_shape() {
  if (turn().scale == Scale::sweep) return Shape{sweep_length};
  const Condition* condition = where("shape");
  if (condition == nullptr) return std::nullopt;
  return parse_shape(random().among(split(condition->text, ',')));
}

void Draw::focus_on_longest(Shape& extents, const char* axis_feature) {
  const auto longest = std::ranges::max_element(extents);
  const Condition* condition = axis_feature ? where(axis_feature) : nullptr;
  if (condition != nullptr) *longest = narrow(*condition, *longest);
  if (condition != nullptr || (*longest > sweep_length / 2 && random().chance(0.85)))
    focus_ = longest - extents.begin();
}

Shape Draw::shape(ShapeLimits limits) {
  const std::optional<Shape> asked = asked_shape();
  const int count = rank(limits.least_rank, limits.most_rank, [&] {
    return asked ? static_cast<int>(asked->size())
                 : sample_rank(*this, turn(), limits.least_rank, limits.most_rank);
  });
  Shape extents = asked.value_or(Shape());
  if (!asked && !replaying()) extents = sample_extents(*this, turn(), {count, limits.least_extent});
  extents.resize(static_cast<size_t>(count), 1);
  if (!asked && count > 0) focus_on_longest(extents, limits.axis_feature);
  int axis = 0;
  for (int64_t& each : extents) each = extent({"extent", axis++}, limits.least_extent, each);
  return extents;
}

Draw::Contraction Draw::contraction() {
  const std::optional<Shape> asked = asked_shape();
  const int count = rank(0, max_rank - 2, [&] {
    if (asked) return static_cast<int>(asked->size()) - 2;
    if (where("rank") != nullptr) return sample_rank(*this, turn(), 2, max_rank) - 2;
    return random().weighted({55, 25, 14, 6});
  });
  const auto batch = static_cast<size_t>(count);
  Shape planned(batch + 3, 1);
  if (!replaying()) {
    const uint32_t all = (8U << count) - 1;
    const uint32_t m = 1U << count;
    planned = sample_extents(*this, turn(),
                             {count + 3, 0, {all - 4 * m, all - m, all - 2 * m}, count + 1});
    if (asked) std::ranges::copy_backward(*asked, planned.end() - 1);
    size_t place = batch;
    for (const char* name : {"m", "k", "n"}) {
      if (const Condition* condition = where(name)) {
        planned[place] = narrow(*condition, planned[place]);
      }
      ++place;
    }
  }
  Contraction axes{{},
                   extent("m", 0, planned[batch]),
                   extent("k", 0, planned[batch + 1]),
                   extent("n", 0, planned[batch + 2])};
  for (size_t axis = 0; axis < batch; ++axis) {
    axes.batch.push_back(extent({"extent", static_cast<int>(axis)}, 0, planned[axis]));
  }
  return axes;
}

std::array<Shape, 2> Draw::broadcast_pair(const Shape& shape, int trailing) {
  std::array<Shape, 2> pair{shape, shape};
  const Condition* extents = where("extent");
  const Condition* ranks = where("rank");
  const Condition* wanted = where("broadcast");
  const bool may = where("shape") == nullptr && (extents == nullptr || extents->admits(1)) &&
                   (wanted == nullptr || wanted->admits(1));
  // How often an axis is broadcast, and in which operand; one side only is the commonest fast path.
  const double share = may ? random().among({0.0, 0.0, 0.0, 0.4, 0.4, 0.6, 1.0}) : 0;
  const int64_t side = random().between(0, 2);
  std::array<int64_t, 2> leading{};
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    const int64_t operand = integer({"stretched", axis}, 0, 2, [&] {
      return !random().chance(share) ? 0 : side != 0 ? side : random().between(1, 2);
    });
    if (operand == 0) continue;
    const auto which = static_cast<size_t>(2 - operand);
    pair[which][static_cast<size_t>(axis)] = 1;
    if (leading[which] == axis) ++leading[which];
  }
  for (size_t which = 0; which < 2; ++which) {
    if (leading[which] == 0) continue;
    const int64_t bare = std::ssize(shape) + trailing - leading[which];
    const int64_t kept =
        integer({"leading_ones", -1, static_cast<int>(which)}, 0, leading[which], [&] {
          const int64_t natural = random().chance(0.5) ? 0 : random().between(0, leading[which]);
          return ranks == nullptr || ranks->admits(bare + natural) ? natural : leading[which];
        });
    pair[which].erase(pair[which].begin(), pair[which].begin() + leading[which] - kept);
  }
  return pair;
}

Shape Draw::broadcastable_to(const Shape& shape, int slot) {
  const Condition* extents = where("extent");
  const bool may = where("shape") == nullptr && (extents == nullptr || extents->admits(1));
  const double share = may ? random().among({0.0, 0.0, 0.5, 0.5, 0.8, 1.0}) : 0;
  Shape result = shape;
  int64_t leading = 0;
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    if (!chance({"stretched", axis, slot}, share)) continue;
    result[static_cast<size_t>(axis)] = 1;
    if (leading == axis) ++leading;
  }
  const int64_t kept = integer({"leading_ones", -1, 2 + slot}, 0, leading, [&] {
    return where("rank") != nullptr ? leading
           : random().chance(0.5)   ? 0
                                    : random().between(0, leading);
  });
  result.erase(result.begin(), result.begin() + leading - kept);
  return result;
}

int64_t Draw::axis(Key key, int rank) {
  return integer(
      key, -rank, rank - 1,
      [&] {
        return focus_ ? *focus_ - rank * random().between(0, 1) : random().between(-rank, rank - 1);
      },
      ChoiceKind::axis);
}

std::vector<int64_t> Draw::axes(const char* name, int rank) {
  const Condition* condition = where(name);
  const auto admitted = [&](int64_t axis) {
    return condition == nullptr || condition->ranges.empty() || condition->admits(axis);
  };
  const int64_t only =
      focus_.value_or(random().chance(0.45) ? random().between(0, std::max(rank - 1, 0)) : -1);
  const bool shuffled = random().chance(0.3);
  std::vector<std::pair<int64_t, int64_t>> placed;
  for (int axis = 0; axis < rank; ++axis) {
    // 0 leaves the axis out, 1 counts it from the front and 2 from the back.
    const int64_t form = integer({"listed", axis}, 0, 2, [&]() -> int64_t {
      if (only >= 0 ? axis != only : random().chance(0.45)) return 0;
      if (admitted(axis - rank) && (!admitted(axis) || random().chance(0.35))) return 2;
      return admitted(axis) ? 1 : 0;
    });
    if (form == 0) continue;
    const int64_t place =
        integer({"place", axis}, 0, 3, [&] { return shuffled ? random().between(0, 3) : 0; });
    placed.emplace_back(place * max_rank + axis, form == 1 ? axis : axis - rank);
  }
  std::ranges::sort(placed);
  std::vector<int64_t> listed(placed.size());
  std::ranges::transform(placed, listed.begin(), &std::pair<int64_t, int64_t>::second);
  return listed;
}

void Draw::fill_data(Tensor& tensor, const DataHints& hints) {
  if (turn().scale == Scale::sweep) {
    return fill_patterns(tensor, static_cast<uint64_t>(turn().ordinal * sweep_length));
  }
  if (const Condition* values = where("values")) {
    if (!fill_within(tensor, *values, random())) throw Rejected();
    return;
  }
  const bool large = turn().scale != Scale::ordinary;
  if (!shared_style_ || random().chance(0.2)) shared_style_ = sample_style(random(), hints);
  fill(tensor, large ? large_style(turn().ordinal, tensor.dtype(), hints) : *shared_style_, hints,
       random());
  // One NaN would hide the whole of a long sum.
  if (!large || hints.terms <= 1) season(tensor, hints, random());
}

Tensor& Draw::data(DType of_dtype, const Shape& shape, const DataHints& hints) {
  if (element_count(shape) > recipe_.most_elements) throw Rejected();
  Input input{Tensor(of_dtype, shape), Role::data};
  if (turn().scale != Scale::sweep) {
    input.layout =
        draw_layout(*this, shape, static_cast<int>(call_.inputs.size()), domain_.layouts);
  }
  if (recipe_.fills_data) {
    fill_data(input.tensor, hints);
    repeat_along_broadcast_axes(input.tensor, input.layout);
  }
  return call_.inputs.emplace_back(std::move(input))->tensor;
}

void Draw::reshape_input(size_t slot, const Shape& shape) {
  Input& input = *call_.inputs[slot];
  // An empty tensor can have vast extents beside the 0 that a breaker replaces.
  constexpr int64_t always_affordable = 1 << 20;
  if (element_count(shape) >
      std::min(4 * input.tensor.size() + always_affordable, recipe_.most_elements))
    throw Rejected();
  input = {Tensor(input.tensor.dtype(), shape), input.role};
  Tensor& ones = input.tensor;
  for (int64_t lane = 0; lane < std::min<int64_t>(ones.lanes(), 2); ++lane) ones.set(lane, 1);
  for (int64_t done = 1; done < ones.size(); done *= 2)
    ones.copy(done, ones, 0, std::min(done, ones.size() - done));
}

void Draw::parameter(Tensor tensor) {
  call_.inputs.emplace_back(Input{std::move(tensor), Role::parameter});
}

void Draw::scalar(Key key, DType of_dtype) {
  Tensor tensor(of_dtype, {});
  for (key.slot = 0; key.slot < tensor.lanes(); ++key.slot) {
    tensor.set(key.slot, value(key, of_dtype, 0, [&] { return any_value(random(), of_dtype); }));
  }
  parameter(std::move(tensor));
}

Drawn Draw::finish() {
  while (!call_.inputs.empty() && !call_.inputs.back()) call_.inputs.pop_back();
  return {std::move(call_), take_choices()};
}

}  // namespace opconform::generators
