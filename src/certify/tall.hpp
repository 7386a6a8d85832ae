#pragma once

// Matrices with a row per step, and their products on the panel kernels. No result depends on the
// number of threads.

#include <span>
#include <string_view>
#include <vector>

#include "core/context.hpp"
#include "robsid/types.hpp"

namespace robsid {

using Tall = Eigen::MatrixXd;

/// Uninitialised. On a long log, first touching memory otherwise costs more than the arithmetic.
Tall new_tall(Index rows, Index cols);

/// Throws InputError, naming the table, if it is empty or a value is not finite.
Tall to_tall(const MatrixView& table, std::string_view name);

Tall rows_of(const Tall& a, std::span<const Index> rows);
/// The indices below `count` that are not in `rows`.
std::vector<Index> other_rows(std::span<const Index> rows, Index count);
std::vector<Index> rows_where(const Mask& mask);

/// a coef'
Tall mapped(const Tall& a, const Matrix& coef, Context& context);
/// |a| coef', with the absolute values of the entries.
Tall mapped_sizes(const Tall& a, const Matrix& coef, Context& context);
/// The row norms of a coef'.
Vector mapped_norms(const Tall& a, const Matrix& coef, Context& context);
Vector row_norms(const Tall& a);

/// a' b
Matrix crossed(const Tall& a, const Tall& b, Context& context);
/// a' diag(weights) a, or a' a without weights.
Matrix weighted_gram(const Tall& a, const Vector& weights, Context& context);
/// right (a' diag(weights) a)^-1, or zero if the weights are not finite. For searches only.
Matrix weighted_solve(const Tall& a, const Vector& weights, const Matrix& right, Context& context);

/// The sum over rows of weights[t] v v', where v lists the entries (i, j <= i) of the row's outer
/// product with itself, those off the diagonal times sqrt 2.
Matrix outer_product_gram(const Tall& a, const Vector& weights, Context& context);

/// The sum of the `count` largest values.
double sum_of_largest(Vector values, Index count);
/// The value with `rank` smaller ones.
double ranked_value(Vector values, Index rank);
/// The indices of the `count` largest values, the largest first.
std::vector<Index> indices_of_largest(const Vector& values, Index count);

}  // namespace robsid
