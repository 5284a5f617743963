#include "oracles/plain_sums.hpp"

#include <array>

#include "framework/core/lanes.hpp"
#include "framework/core/vectorised.hpp"

namespace opconform::oracles {
namespace {

constexpr int64_t width = 4;
using Lanes [[gnu::vector_size(width * sizeof(double))]] = double;
using Words [[gnu::vector_size(width * sizeof(double))]] = int64_t;

/// Sums side by side. One multiplication serves a term's value, its magnitude and its count, which
/// as library calls would be three matrix products.
template <bool counts_terms>
struct Accumulator {
  Lanes sum{};
  Lanes magnitude{};
  Words nonzero{};

  void add(const Lanes& terms) {
    sum += terms;
    magnitude += reinterpret_cast<Lanes>(reinterpret_cast<Words>(terms) & INT64_MAX);
    if constexpr (counts_terms) nonzero -= terms != 0;
  }

  void add_lane_to(PlainSums& sums, int64_t index, int64_t lane) const {
    const auto place = static_cast<size_t>(index);
    sums.sum[place] += sum[lane];
    sums.magnitude[place] += magnitude[lane];
    if constexpr (counts_terms) sums.nonzero[place] += static_cast<double>(nonzero[lane]);
  }
};

/// Eight columns of the right matrix, as deep as fits the nearest cache.
struct Panel {
  static constexpr int64_t columns = 2 * width;
  static constexpr int64_t most_depth = 256;

  std::array<std::array<Lanes, 2>, most_depth> rows;
};

/// Two rows at a time fill the registers.
template <bool counts_terms>
void multiply_panel(MatrixView left, const Panel& panel, int64_t m, int64_t depth, int64_t n,
                    int64_t first_column, PlainSums& sums) {
  for (int64_t row = 0; row < m; row += 2) {
    const int64_t next_row = std::min(row + 1, m - 1);
    std::array<Accumulator<counts_terms>, 4> tile;
    for (int64_t i = 0; i < depth; ++i) {
      const auto& [near, far] = panel.rows[static_cast<size_t>(i)];
      tile[0].add(left(row, i) * near);
      tile[1].add(left(row, i) * far);
      tile[2].add(left(next_row, i) * near);
      tile[3].add(left(next_row, i) * far);
    }
    // A copy, since indexing the tile itself would keep it in memory.
    const auto done = tile;
    for (int64_t down = 0; down <= next_row - row; ++down) {
      for (int64_t column = 0; column < std::min(Panel::columns, n - first_column); ++column) {
        done[static_cast<size_t>(2 * down + column / width)].add_lane_to(
            sums, (row + down) * n + first_column + column, column % width);
      }
    }
  }
}

void add_to_one(PlainSums& sums, int64_t index, const double* terms, int64_t count) {
  Accumulator<true> all;
  int64_t i = 0;
  for (Lanes some; i + width <= count; i += width) {
    std::memcpy(&some, terms + i, sizeof some);
    all.add(some);
  }
  for (; i < count; ++i) all.add(Lanes{terms[i]});
  const auto place = static_cast<size_t>(index);
  const auto total = [](const auto& lanes) { return lanes[0] + lanes[1] + (lanes[2] + lanes[3]); };
  sums.sum[place] += total(all.sum);
  sums.magnitude[place] += total(all.magnitude);
  sums.nonzero[place] += static_cast<double>(total(all.nonzero));
}

void add_to_each(double* __restrict sum, double* __restrict magnitude, double* __restrict nonzero,
                 const double* __restrict terms, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    sum[i] += terms[i];
    magnitude[i] += std::abs(terms[i]);
    nonzero[i] += terms[i] != 0 ? 1.0 : 0.0;
  }
}

/// The tensor in row-major order, as runs whose elements go to one sum, or to consecutive ones.
struct Runs {
  Runs(const Shape& of_data, const Slices& slices) : shape(of_data), strides(shape.size()) {
    const Shape own = row_major_strides(shape);
    const Shape among_sums = row_major_strides(slices.outer_shape);
    for (size_t axis = 0, kept = 0; axis < shape.size() && kept < among_sums.size(); ++axis) {
      if (own[axis] == slices.outer_strides[kept] && shape[axis] == slices.outer_shape[kept])
        strides[axis] = among_sums[kept++];
    }
    for (; !shape.empty(); shape.pop_back(), strides.pop_back()) {
      if (shape.back() == 1) continue;
      if (length == 1) to_one = strides.back() == 0;
      if (to_one != (strides.back() == 0)) break;
      length *= shape.back();
    }
  }

  Shape shape;
  Shape strides;  ///< From one run's first sum to the next's.
  int64_t length = 1;
  bool to_one = false;
};

}  // namespace

PlainSums product_sums(MatrixView left, MatrixView right, int64_t m, int64_t k, int64_t n,
                       bool has_zeros) {
  PlainSums sums(m * n);
  if (!has_zeros) std::ranges::fill(sums.nonzero, static_cast<double>(k));
  vectorised([=, &sums] {
    Panel panel;  // NOLINT(*-member-init): written before it is read.
    for (int64_t top = 0; top < k; top += Panel::most_depth) {
      const int64_t depth = std::min(Panel::most_depth, k - top);
      const MatrixView strip{left.values + top * left.column_stride, left.row_stride,
                             left.column_stride};
      for (int64_t first = 0; first < n; first += Panel::columns) {
        for (int64_t i = 0; i < depth; ++i) {
          const auto at = [&](int64_t j) { return right(top + i, std::min(first + j, n - 1)); };
          panel.rows[static_cast<size_t>(i)] = {Lanes{at(0), at(1), at(2), at(3)},
                                                Lanes{at(4), at(5), at(6), at(7)}};
        }
        has_zeros ? multiply_panel<true>(strip, panel, m, depth, n, first, sums)
                  : multiply_panel<false>(strip, panel, m, depth, n, first, sums);
      }
    }
  });
  return sums;
}

PlainSums slice_sums(const Tensor& data, const Slices& slices, Summand summand) {
  PlainSums sums(slices.count());
  if (data.size() == 0) return sums;
  const Runs runs(data.shape(), slices);
  Walk walk(runs.shape, runs.strides);
  vectorised([&, summand] {
    std::array<double, 512> block;  // NOLINT(*-member-init): written before it is read.
    int64_t in_run = 0;
    for (int64_t done = 0; done < data.size(); done += std::ssize(block)) {
      const auto terms = std::span(block).first(
          static_cast<size_t>(std::min(data.size() - done, std::ssize(block))));
      load_lanes(data, done, terms);
      if (summand != Summand::value) {
        for (double& x : terms) x = summand == Summand::square ? x * x : std::abs(x);
      }
      for (int64_t i = 0; i < std::ssize(terms);) {
        const int64_t count = std::min(runs.length - in_run, std::ssize(terms) - i);
        if (const int64_t at = walk.offset() + in_run; !runs.to_one) {
          add_to_each(sums.sum.data() + at, sums.magnitude.data() + at, sums.nonzero.data() + at,
                      terms.data() + i, count);
        } else {
          add_to_one(sums, walk.offset(), terms.data() + i, count);
        }
        i += count;
        in_run += count;
        if (in_run < runs.length) continue;
        in_run = 0;
        walk.advance();
      }
    }
  });
  return sums;
}

}  // namespace opconform::oracles
