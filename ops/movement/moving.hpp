// What the ops that only move elements share: axes, lists of integers, and bounds on growth.
#pragma once

#include "ops/vocabulary.hpp"
#include "oracles/copies.hpp"
#include "oracles/index_map.hpp"

namespace opconform::ops {

using oracles::Copies;
using Integers = std::vector<int64_t>;

inline constexpr std::string_view copy_verdict = "The same bits; any NaN for a NaN.";

/// The start of a spec for an ONNX op that changes no value.
OpSpec moving_op(std::string name, const std::string& onnx_name, std::string summary,
                 DTypes dtypes = dtypes::movable());

/// The reference of an op that changes only the shape of its first input.
void expect_same_elements(const Call& call, Outputs outputs);

/// A shape seen as [outer, extent, inner] around one of its axes.
struct Around {
  Around(const Shape& shape, size_t axis);

  int64_t outer;
  int64_t extent;
  int64_t inner;
};

Shape with_extent(Shape shape, size_t axis, int64_t extent);
/// 0, 1 and so on, short of `count`.
Integers first_integers(int64_t count);

inline int64_t floor_mod(int64_t value, int64_t period) {
  const int64_t rest = value % period;
  return rest < 0 ? rest + period : rest;
}

inline bool is_index_dtype(DType dtype) { return dtype == DType::int64 || dtype == DType::int32; }

/// An input that `rule` requires to be a list of `dtype`.
Integers read_list(const Call& call, size_t slot, std::string_view rule,
                   DType dtype = DType::int64);
/// The attribute `axis`, which `rule` requires to be one of `rank` axes.
size_t read_axis(const Call& call, int rank, std::string_view rule);
/// Counted from the front. One rule requires them to exist, and the other to differ.
std::vector<size_t> read_axes(const Call& call, const Integers& listed, int rank,
                              std::string_view range_rule, std::string_view repeat_rule);

/// That the attribute `axis` names an axis of the first input, given `added` more.
spec::Rule axis_rule(std::string id, int added = 0);
/// For breaking a rule: the first axis listed in an input becomes one that `rank` lacks.
bool break_listed_axis(Draw& draw, size_t slot, int rank);
/// For breaking a rule: an input becomes this list of int64.
bool replace_list(Draw& draw, size_t slot, const Integers& list);
/// For breaking a rule: gives an input one more element along its last axis.
bool lengthen_input(Draw& draw, size_t slot);
/// For breaking a rule: gives an input a last axis of extent 1.
bool add_axis(Draw& draw, size_t slot);

/// A feature that tells whether an input is int32 or int64.
spec::DerivedFeature bits_feature(std::string name, size_t slot);

/// int64, or less often int32.
DType draw_index_dtype(Draw& draw);
/// Sets the attribute `axis` and returns it counted from the front, or omits it.
std::optional<size_t> draw_optional_axis(Draw& draw, int rank);

/// A signed place along an axis: inside it, at or just past an end, or at a limit of some integer
/// type. `dtype` holds it.
int64_t sample_position(Random& random, int64_t extent, DType dtype = DType::int64);
/// The same as a recorded choice.
int64_t draw_position(Draw& draw, generators::Key key, int64_t extent);

/// By what factor a fresh draw may still multiply `output`; at least 1.
int64_t room_to_grow(const Shape& input, const Shape& output);
/// A new extent of at most `most`: mostly a few, now and then none, a vector's length or many.
int64_t sample_count(Random& random, int64_t most);
/// Gives up on a draw whose output dwarfs its input, as the shrinker's edits can make it.
void reject_if_vast(const Shape& input, const Shape& output);

}  // namespace opconform::ops
