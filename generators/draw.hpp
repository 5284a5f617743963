#pragma once

#include <initializer_list>
#include <optional>

#include "framework/core/case.hpp"
#include "generators/extents.hpp"
#include "generators/layouts.hpp"
#include "generators/values.hpp"

namespace opconform::generators {

struct Variant {
  std::string name;
  std::vector<std::string> values;  ///< The plainest first.
};

/// What may be drawn for one cell: narrowed by the user, and by what the backend declares.
struct Domain {
  DType dtype = DType::float32;
  Conditions where;
  LayoutSupport layouts;
  bool in_place = false;
  bool validates = false;
  std::vector<Variant> variants;
  int64_t most_elements = max_elements;  ///< In one tensor; what the machine's memory can take.
};

/// A case with the choices that made it.
struct Drawn {
  Case call;
  Choices choices;
};

/// How one case is to be made.
struct Recipe {
  uint64_t seed = 0;
  Turn turn;
  const Choices* replayed = nullptr;
  bool fills_data = true;                ///< Otherwise data tensors stay zero.
  int64_t most_elements = max_elements;  ///< In one data tensor.
  bool records = true;                   ///< A case that passes has no use for its choices.
};

/// Thrown to give up on a draw; another is made in its place.
struct Rejected {};

struct ShapeLimits {
  int least_rank = 0;
  int most_rank = max_rank;
  int64_t least_extent = 0;
  /// A feature that is the extent of the axis which `axis` or `axes` will pick.
  const char* axis_feature = nullptr;
};

/// What a spec draws a call with. Inputs are added in order.
class Draw : public Chooser {
 public:
  Draw(const Domain& domain, const Recipe& recipe);

  DType dtype() const { return domain_.dtype; }
  Turn turn() const { return recipe_.turn; }
  /// Whether calls that trap, such as integer division by zero, may be drawn.
  bool backend_validates() const { return domain_.validates; }
  Case& call() { return call_; }

  /// The case's axes; once for each case. Choices that belong to an axis use its index.
  Shape shape(ShapeLimits limits = {});
  /// A further extent, which shrinks like those of `shape`; `planned` serves a fresh draw.
  int64_t extent(Key key, int64_t least, int64_t planned);
  /// A shape that broadcasts to `shape`, for the input in `slot`.
  Shape broadcastable_to(const Shape& shape, int slot);
  /// Two shapes that broadcast to `shape`. They get `trailing` more axes from the caller.
  std::array<Shape, 2> broadcast_pair(const Shape& shape, int trailing = 0);

  struct Contraction {
    Shape batch;
    int64_t m, k, n;
  };
  /// In place of `shape`: the axes of a batched matrix product.
  Contraction contraction();

  /// One axis of a tensor of rank 1 or more, counted from either end.
  int64_t axis(Key key, int rank);
  /// Some distinct axes, in any order, each counted from either end.
  std::vector<int64_t> axes(const char* name, int rank);

  /// Adds a data input in some layout. After changing its values, equal ones must stay equal.
  Tensor& data(const Shape& shape, const DataHints& hints = {}) {
    return data(dtype(), shape, hints);
  }
  Tensor& data(DType of_dtype, const Shape& shape, const DataHints& hints = {});
  void parameter(Tensor tensor);
  /// Adds a rank-0 parameter with any value of the dtype.
  void scalar(Key key, DType of_dtype);
  /// For breaking a rule: puts ones of another shape in the place of an input.
  void reshape_input(size_t slot, const Shape& shape);
  void omit() { call_.inputs.emplace_back(); }

  void set(std::string_view attribute, Value value);
  /// Sets a text attribute or omits it. Returns what is in force; the first is the default.
  std::string_view option(const char* attribute, std::initializer_list<std::string_view> names);
  /// Sets an attribute to 0 or 1, or omits it. Returns what is in force.
  bool flag(const char* attribute, bool by_default);
  /// Sets an attribute to an integer from `low` to `high`, or omits it. Returns what is in force.
  int64_t integer_attribute(const char* attribute, int64_t by_default, int64_t low, int64_t high);
  /// Sets an attribute to one of the axes, or omits it if its default is one. Returns what is in
  /// force, counted from the front.
  size_t axis_attribute(const char* attribute, int rank, int64_t by_default);
  /// Sets an attribute to one of `usual`, or to some number between them, or omits it. Returns what
  /// is in force. What it sets is a float32, as all of ONNX's real attributes are.
  double real_attribute(const char* attribute, double by_default,
                        std::initializer_list<double> usual);
  /// Asks for `least` to `most` outputs. Returns how many.
  int outputs(int least, int most);
  /// Picks one of `options`. Sweeps take them in turn.
  DType dtype_among(Key key, const DTypes& options);
  /// For ops with no data input: sets `attribute` to the cell's dtype, or omits it if the default.
  void output_dtype(const char* attribute, DType by_default);

  Drawn finish();

 private:
  int rank(int least, int most, auto sample);

  std::optional<Shape> asked_shape();
  void focus_on_longest(Shape& extents, const char* axis_feature);
  void fill_data(Tensor& tensor, const DataHints& hints);

  const Domain& domain_;
  Recipe recipe_;
  Case call_;
  std::optional<Style> shared_style_;
  std::optional<int64_t> focus_;  ///< A long axis is too rare to waste: ops work along it.
};

}  // namespace opconform::generators
