#include "oracles/index_map.hpp"

#include "oracles/copies.hpp"

namespace opconform::oracles {
namespace {

class MappedCopy {
 public:
  MappedCopy(Output& output, const Tensor& input, const std::vector<AxisMap>& maps,
             const Tensor& fill)
      : copies_(output),
        input_(input),
        maps_(maps),
        fill_(fill),
        input_strides_(row_major_strides(input.shape())),
        output_strides_(row_major_strides(output.shape())),
        last_(maps.size() - 1) {
    const auto is_whole = [&](size_t axis) {
      const std::vector<AxisMap::Run>& runs = maps[axis].runs();
      return runs.size() == 1 && runs[0].source == 0 && runs[0].length == input.shape()[axis];
    };
    while (last_ > 0 && is_whole(last_)) --last_;
  }

  void along(size_t axis, int64_t offset) {
    for (const AxisMap::Run& run : maps_[axis].runs()) {
      const int64_t elements = run.length * output_strides_[axis];
      if (run.source == AxisMap::unspecified) {
        copies_.unspecified(elements);
      } else if (run.source == AxisMap::fill) {
        copies_.repeat(fill_, 0, elements);
      } else if (axis == last_) {
        copies_.add(input_, offset + run.source * input_strides_[axis], elements);
      } else {
        for (int64_t i = 0; i < run.length; ++i) {
          along(axis + 1, offset + (run.source + i) * input_strides_[axis]);
        }
      }
    }
  }

 private:
  Copies copies_;
  const Tensor& input_;
  const std::vector<AxisMap>& maps_;
  const Tensor& fill_;
  Shape input_strides_;
  Shape output_strides_;
  size_t last_;  ///< The axes after it are copied whole.
};

}  // namespace

void AxisMap::append(int64_t source, int64_t length) {
  if (length <= 0) return;
  if (!runs_.empty()) {
    Run& last = runs_.back();
    if (source == (last.source < 0 ? last.source : last.source + last.length)) {
      last.length += length;
      return;
    }
  }
  runs_.push_back({source, length});
}

void expect_mapped(Output& output, const Tensor& input, const std::vector<AxisMap>& maps,
                   const Tensor& fill) {
  if (output.size() == 0) return;
  if (maps.empty()) return output.expect_copy(0, input, 0);
  MappedCopy(output, input, maps, fill).along(0, 0);
}

void expect_view(Output& output, const Tensor& input, Shape shape, Shape strides, int64_t start) {
  if (output.size() == 0) return;
  int64_t run = 1;
  while (!shape.empty() && (shape.back() == 1 || strides.back() == run)) {
    run *= shape.back();
    shape.pop_back();
    strides.pop_back();
  }
  Copies copies(output);
  Walk walk(shape, strides);
  for (int64_t index = 0; index < output.size(); index += run, walk.advance())
    copies.add(input, start + walk.offset(), run);
}

void expect_taken(Output& output, const Tensor& input, int64_t extent, int64_t inner,
                  std::span<const int64_t> positions) {
  Copies copies(output);
  for (int64_t index = 0, base = 0; index < output.size();
       index += std::ssize(positions) * inner, base += extent) {
    for (const int64_t position : positions) copies.add(input, (base + position) * inner, inner);
  }
}

}  // namespace opconform::oracles
