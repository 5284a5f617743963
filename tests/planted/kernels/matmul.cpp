#include <bit>

#include "tests/planted/kernels/kernels.hpp"

namespace opconform::planted {
namespace {

/// An operand as a batch of rows of length k; the right one is read transposed.
struct Operand {
  Operand(const oc_tensor& source, bool is_right)
      : tensor(source), batch(dims(abi::shape(source))), strides(dims(abi::strides(source))) {
    require(source.rank > 0, "an operand is a scalar");
    const bool transposed =
        source.rank > 1 && strides.end()[-2] == 1 && strides.back() == batch.end()[-2];
    if (bug("matmul_misreads_transposed") && is_right && transposed) {
      strides.end()[-2] = batch.back();
      strides.back() = 1;
    }
    if (source.rank == 1) {
      batch.insert(batch.begin(), 1);
      strides.insert(strides.begin(), 0);
    } else if (is_right) {
      std::swap(batch.end()[-2], batch.back());
      std::swap(strides.end()[-2], strides.back());
    }
    rows = batch.end()[-2];
    k = batch.back();
    batch.resize(batch.size() - 2);
  }

  template <class A, class T>
  std::vector<A> load(const Dims& full_batch) const {
    Dims shape = full_batch;
    Dims steps = stretched_strides(batch, strides, full_batch);
    shape.insert(shape.end(), {rows, k});
    steps.insert(steps.end(), strides.end() - 2, strides.end());
    std::vector<A> values;
    const bool tf32 = bug("matmul_uses_tf32");
    for (const T value : gather<T>(tensor, shape, steps)) {
      values.push_back(tf32 ? static_cast<A>(std::bit_cast<float>(
                                  std::bit_cast<uint32_t>(static_cast<float>(value)) & ~0x1FFFU))
                            : static_cast<A>(value));
    }
    return values;
  }

  const oc_tensor& tensor;
  Dims batch;
  Dims strides;
  int64_t rows = 0;
  int64_t k = 0;
};

template <class A, class T>
class Dot {
 public:
  T operator()(const A* a, const A* b, int64_t first, int64_t last) {
    if (pairwise_) {
      products_.clear();
      for (int64_t i = first; i < last; ++i) products_.push_back(a[i] * b[i]);
      return static_cast<T>(sum_in_order<A>(products_));
    }
    A total = 0;
    for (int64_t step = first; step < last; ++step) {
      const int64_t i = reverse_ ? first + last - 1 - step : step;
      if (skips_zero_ && a[i] == 0) continue;
      if constexpr (std::is_floating_point_v<A> && sizeof(A) <= sizeof(double)) {
        total = settings.fused ? std::fma(a[i], b[i], total) : total + a[i] * b[i];
      } else {
        total += a[i] * b[i];
      }
      if (own_type_) total = static_cast<A>(static_cast<T>(total));
    }
    return static_cast<T>(total);
  }

 private:
  bool pairwise_ = settings.order == "pairwise";
  bool reverse_ = settings.order == "reverse";
  bool skips_zero_ = bug("matmul_skips_zero");
  bool own_type_ = bug("matmul_accumulates_in_half");
  std::vector<A> products_;
};

template <class A, class T>
void multiply(const Operand& a, const Operand& b, const Dims& batch, T* c) {
  const auto [m, k, n] = std::array{a.rows, a.k, b.rows};
  if (bug("matmul_skips_empty_k") && k == 0) return;
  const std::vector<A> left = a.load<A, T>(batch);
  const std::vector<A> right = b.load<A, T>(batch);
  const bool blocked = m >= 32 && k >= 32 && n >= 32;
  const bool loses_panel =
      bug("matmul_overwrites_panel") || (bug("matmul_tiles_overwrite_panel") && m >= 16 && n >= 16);
  const int64_t first = loses_panel && k > 256 ? 256 : 0;
  const int64_t last = bug("matmul_drops_k_tail") && k > 4           ? k / 4 * 4
                       : bug("matmul_blocked_path_odd_k") && blocked ? k / 2 * 2
                                                                     : k;
  const bool first_batch_only = bug("matmul_reuses_first_batch") && b.batch.empty();
  const bool lone_row = bug("matmul_lone_row_in_tile") && m > 8 && m % 8 == 1;
  const int64_t columns = bug("matmul_column_index_wraps") ? 64 : n;
  Dot<A, T> dot;
  for (int64_t item = 0; item < product(batch); ++item) {
    for (int64_t i = 0; i < m; ++i) {
      const A* row = left.data() +
                     ((first_batch_only ? 0 : item) * m + (lone_row && i == m - 1 ? i - 1 : i)) * k;
      for (int64_t j = 0; j < n; ++j)
        *c++ = dot(row, right.data() + (item * n + j % columns) * k, first, last);
    }
  }
}

void run_matmul(const Call& call) {
  const Operand a(call.input(0), false);
  const Operand b(call.input(1), true);
  require(a.k == b.k, "the inner extents differ");
  const Dims batch = broadcast_shape(a.batch, b.batch);
  Dims shape = batch;
  if (a.tensor.rank > 1) shape.push_back(a.rows);
  if (b.tensor.rank > 1) shape.push_back(b.rows);
  with_number(a.tensor.dtype, [&]<class T>() {
    T* c = call.output<T>(a.tensor.dtype, shape);
    with_accumulator<T>([&]<class A>() { multiply<A>(a, b, batch, c); });
  });
}

}  // namespace

void add_matmul(const oc_setup& setup) {
  abi::add_op(setup, "matmul", numbers, all_abilities, run_matmul);
}

}  // namespace opconform::planted
