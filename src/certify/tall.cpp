#include "certify/tall.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/buffer.hpp"
#include "core/linalg.hpp"
#include "core/ranked.hpp"
#include "core/require.hpp"
#include "core/transpose.hpp"
#include "kernels/panel.hpp"

namespace robsid {
namespace {

Index part_count(Index rows) { return std::clamp<Index>(block_count(rows) / 32, 1, 16); }

/// Calls visit(part, rows of a block, scratch) on every block, with `lines` lines of scratch.
template <class Visit>
void visit_blocks(Index rows, Index lines, Context& context, const Visit& visit) {
  const Index parts = part_count(rows);
  const Index blocks = block_count(rows);
  const auto visit_part = [&](Index part) {
    Panel scratch(lines);
    for (Index block = blocks * part / parts; block < blocks * (part + 1) / parts; ++block) {
      visit(part, Range{block * kBlock, std::min(rows, (block + 1) * kBlock)}, scratch);
    }
  };
  if (parts == 1) {
    visit_part(0);
  } else {
    context.parallel_for(parts, visit_part);
  }
}

/// The total of the `height` by `width` sums that add(sums, rows of a block, scratch) builds.
template <class Add>
Matrix sum_blocks(Index rows, Index lines, Index height, Index width, Context& context,
                  const Add& add) {
  const Index parts = part_count(rows);
  Matrix sums = Matrix::Zero(parts * height, width);
  visit_blocks(rows, lines, context, [&](Index part, Range block, Panel& scratch) {
    add(sums.data() + part * height * width, block, scratch);
  });
  if (parts == 1) return sums;
  for (Index part = 1; part < parts; ++part) {
    sums.topRows(height) += sums.middleRows(part * height, height);
  }
  return sums.topRows(height);
}

template <class Columns>
double* load_lines(double* lines, const Columns& a, Range block) {
  // The processor does not see so many columns as streams, so ask for their next block.
  const Index ahead = std::min(a.rows(), block.end + kBlock);
  for (Index col = 0; col < a.cols(); ++col) {
    for (Index row = block.end; row < ahead; row += 8) __builtin_prefetch(&a.coeffRef(row, col));
    double* end = std::copy_n(&a.coeffRef(block.begin, col), block.size(), lines + col * kBlock);
    std::fill_n(end, padded_width(block.size()) - block.size(), 0);
  }
  return lines;
}

/// Adds the weighted Gram matrix of the first `lines` lines of `scratch`, using as many and one.
void add_gram(double* sums, Panel& scratch, Index lines, const Vector& weights, Range block) {
  const Index width = padded_width(block.size());
  double* weighted = scratch.data();
  if (weights.size() > 0) {
    weighted = scratch.line(lines);
    const double* factors = load_lines(scratch.line(2 * lines), weights, block);
    kernels().scale(weighted, scratch.data(), lines, factors, width);
  }
  kernels().gram(sums, weighted, scratch.data(), lines, width);
}

/// Calls store(rows of a block, the lines of a coef' there), with one more line free after them.
template <class Store>
void map_blocks(const Tall& a, const Matrix& coef, Context& context, const Store& store) {
  visit_blocks(a.rows(), a.cols() + coef.rows() + 1, context,
               [&](Index /*part*/, Range block, Panel& scratch) {
                 double* out = scratch.line(a.cols());
                 kernels().multiply(out, coef.data(), coef.rows(),
                                    load_lines(scratch.data(), a, block), a.cols(),
                                    padded_width(block.size()));
                 store(block, out);
               });
}

}  // namespace

Tall new_tall(Index rows, Index cols) {
  Tall table(rows, cols);
  prefer_huge_pages(table.data(), table.size());
  return table;
}

Tall to_tall(const MatrixView& table, std::string_view name) {
  require(table.rows > 0 && table.cols > 0, "{} is {} by {}, but must not be empty", name,
          table.rows, table.cols);
  Tall copy = new_tall(table.rows, table.cols);
  copy_to_columns(table, {0, table.rows}, copy.data(), table.rows);
  require(copy.allFinite(), "{} has a value that is not finite", name);
  return copy;
}

Tall rows_of(const Tall& a, std::span<const Index> rows) {
  Tall chosen = new_tall(std::ssize(rows), a.cols());
  for (Index col = 0; col < a.cols(); ++col) {
    for (Index i = 0; i < chosen.rows(); ++i) chosen(i, col) = a(rows[i], col);
  }
  return chosen;
}

std::vector<Index> rows_where(const Mask& mask) {
  std::vector<Index> rows;
  for (Index row = 0; row < mask.size(); ++row) {
    if (mask[row]) rows.push_back(row);
  }
  return rows;
}

std::vector<Index> other_rows(std::span<const Index> rows, Index count) {
  Mask others = Mask::Constant(count, true);
  for (const Index row : rows) others[row] = false;
  return rows_where(others);
}

Tall mapped(const Tall& a, const Matrix& coef, Context& context) {
  Tall result = new_tall(a.rows(), coef.rows());
  map_blocks(a, coef, context, [&](Range block, const double* lines) {
    for (Index col = 0; col < result.cols(); ++col) {
      std::copy_n(lines + col * kBlock, block.size(), &result(block.begin, col));
    }
  });
  return result;
}

Tall mapped_sizes(const Tall& a, const Matrix& coef, Context& context) {
  Tall sizes = new_tall(a.rows(), a.cols());
  sizes = a.cwiseAbs();
  return mapped(sizes, coef, context);
}

Vector mapped_norms(const Tall& a, const Matrix& coef, Context& context) {
  Vector squares(a.rows());
  map_blocks(a, coef, context, [&](Range block, double* lines) {
    double* dots = lines + coef.rows() * kBlock;
    kernels().dots(dots, lines, lines, coef.rows(), padded_width(block.size()));
    std::copy_n(dots, block.size(), &squares[block.begin]);
  });
  return squares.cwiseSqrt();
}

Vector row_norms(const Tall& a) {
  Vector squares = Vector::Zero(a.rows());
  for (Index col = 0; col < a.cols(); ++col) squares += a.col(col).cwiseAbs2();
  return squares.cwiseSqrt();
}

Matrix crossed(const Tall& a, const Tall& b, Context& context) {
  return sum_blocks(a.rows(), a.cols() + b.cols(), a.cols(), b.cols(), context,
                    [&](double* sums, Range block, Panel& scratch) {
                      kernels().cross(sums, load_lines(scratch.data(), a, block), a.cols(),
                                      load_lines(scratch.line(a.cols()), b, block), b.cols(),
                                      padded_width(block.size()));
                    });
}

Matrix weighted_gram(const Tall& a, const Vector& weights, Context& context) {
  const Index size = a.cols();
  const Matrix lower = sum_blocks(a.rows(), 2 * size + 1, size, size, context,
                                  [&](double* sums, Range block, Panel& scratch) {
                                    load_lines(scratch.data(), a, block);
                                    add_gram(sums, scratch, size, weights, block);
                                  });
  return symmetric_from_lower(lower.data(), size);
}

Matrix weighted_solve(const Tall& a, const Vector& weights, const Matrix& right, Context& context) {
  const std::optional<Matrix> factor = ridged_cholesky(weighted_gram(a, weights, context));
  return factor ? cholesky_solve(*factor, right) : Matrix::Zero(right.rows(), right.cols());
}

Matrix outer_product_gram(const Tall& a, const Vector& weights, Context& context) {
  const Index size = a.cols() * (a.cols() + 1) / 2;
  const Matrix lower =
      sum_blocks(a.rows(), 2 * size + 1 + a.cols(), size, size, context,
                 [&](double* sums, Range block, Panel& scratch) {
                   const double* lines = load_lines(scratch.line(2 * size + 1), a, block);
                   for (Index i = 0; i < a.cols(); ++i) {
                     kernels().scale(scratch.line(i * (i + 1) / 2), lines, i + 1,
                                     lines + i * kBlock, padded_width(block.size()));
                   }
                   add_gram(sums, scratch, size, weights, block);
                 });
  Vector factors = Vector::Constant(size, std::numbers::sqrt2);
  for (Index i = 0; i < a.cols(); ++i) factors[i * (i + 3) / 2] = 1;
  return factors.asDiagonal() * symmetric_from_lower(lower.data(), size) * factors.asDiagonal();
}

double sum_of_largest(Vector values, Index count) {
  count = std::min(count, values.size());
  std::nth_element(values.data(), values.data() + count, values.data() + values.size(),
                   std::greater());
  return values.head(count).sum();
}

double ranked_value(Vector values, Index rank) {
  return ranked(std::span(values.data(), values.size()), rank);
}

std::vector<Index> indices_of_largest(const Vector& values, Index count) {
  std::vector<Index> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  const auto last = order.begin() + std::min(count, values.size());
  std::partial_sort(order.begin(), last, order.end(), [&](Index a, Index b) {
    return values[a] > values[b] || (values[a] == values[b] && a < b);
  });
  return {order.begin(), last};
}

}  // namespace robsid
