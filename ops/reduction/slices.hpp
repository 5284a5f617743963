// What ops that work on slices of a tensor have in common.
#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

using oracles::Slices;

/// Calls `visit(slice, offsets)` for each slice; `offsets(f)` calls `f` with each element's index.
template <class Visit>
void for_each_slice(const Slices& slices, Visit visit) {
  Walk start = slices.starts();
  Walk within = slices.within();
  const int64_t count = slices.count();
  const int64_t length = slices.length();
  for (int64_t slice = 0; slice < count; ++slice, start.advance()) {
    visit(slice, [&](auto each) {
      for (int64_t i = 0; i < length; ++i, within.advance()) each(start.offset() + within.offset());
    });
  }
}

/// One slice along one axis.
struct Row {
  int64_t start = 0;
  int64_t stride = 1;
  int64_t length = 0;

  /// The index in the tensor of the element at this place in the row.
  int64_t operator[](int64_t place) const { return start + place * stride; }
};

/// The slices of a row-major tensor along one axis.
class Rows {
 public:
  Rows(const Shape& shape, size_t axis);

  int64_t count() const { return count_; }
  int64_t length() const { return length_; }
  Row operator[](int64_t row) const {
    return {row / stride_ * stride_ * length_ + row % stride_, stride_, length_};
  }

 private:
  int64_t count_ = 1;
  int64_t length_;
  int64_t stride_ = 1;
};

/// Rule C1 of an op with the attribute `axis`.
spec::Rule axis_rule();
/// That attribute, counted from the front; requires C1.
size_t axis_of(const Call& call);
/// The first input's rows along it.
Rows rows_of(const Call& call);

/// Which axes a list names. Requires rule C2, that each is in range, and C3, that none repeats.
std::vector<bool> listed_axes(const Call& call, const std::vector<int64_t>& axes);
/// How many elements lie along valid `axes`; all of them if none is listed.
int64_t terms_along(const Shape& shape, const std::vector<int64_t>& axes);
Shape reduced_shape(const Shape& shape, const std::vector<bool>& reduced, bool keeps);

/// For breaking a rule: makes one axis of an input longer or shorter by one, but never 1 or less,
/// which might broadcast. The axis is counted from either end.
bool break_extent(Draw& draw, size_t slot, int axis);

/// For `tolerates`, in an op that `audit` now and then mistakes for a sum.
inline constexpr std::pair not_additive{
    "low_precision_accumulation",
    "the op is not additive, so this arises only by chance, and within one rounding"};

/// The feature `terms`.
spec::DerivedFeature terms_feature(std::function<Number(const Call&)> value);
/// The feature `magnitude`: the largest finite one in the first input.
spec::DerivedFeature magnitude_feature();

/// The OR of the marks in each slice.
Marks marks_of_slices(const Slices& slices, const Marks& marks);
/// For each element, the OR of the marks in its row.
Marks marks_along_rows(const Rows& rows, const Marks& marks);

}  // namespace opconform::ops
