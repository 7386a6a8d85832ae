#include "solve/conditioning.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/quick_product.hpp"
#include "solve/moments.hpp"

namespace robsid {
namespace {

// A Gram matrix resolves a share of a column's squares down to about this.
constexpr double kResolvedShare = 1e-10;
// A combination this much smaller than its terms is rounding error.
constexpr double kRoundingShare = 5e-14;

Matrix pick_rows(const Matrix& matrix, const std::vector<Index>& rows) {
  return matrix(rows, Eigen::seqN(0, matrix.cols()));
}

Matrix pick_columns(const Matrix& matrix, const std::vector<Index>& columns) {
  return matrix(Eigen::seqN(0, matrix.rows()), columns);
}

/// Fills in what follows from the moments, if their Gram matrix is well enough conditioned.
bool accept_moments(const Moments& moments, Conditioning& result) {
  const std::optional<Matrix> factor = cholesky(moments.gram);
  if (!factor) return false;
  result.whitener = invert_lower(*factor);
  result.inflation = result.whitener.colwise().squaredNorm().dot(moments.gram.diagonal());
  result.least_squares =
      quick_times(quick_times_transposed(moments.cross, result.whitener), result.whitener);
  return result.inflation * kResolvedShare < 1;
}

/// Gram-Schmidt in rounds. What one Gram matrix cannot resolve is subtracted from the data, and
/// the remainder is measured afresh in the next round.
class Orthogonaliser {
 public:
  /// `sizes` are the norms of the regressors before centring, which set their rounding errors.
  Orthogonaliser(Vector sizes, bool has_intercept)
      : sizes_(std::move(sizes)), has_intercept_(has_intercept), columns_(sizes_.size()) {
    std::iota(columns_.begin(), columns_.end(), 0);
    if (has_intercept) std::ranges::rotate(columns_, columns_.end() - 1);
    basis_ = pick_rows(Matrix::Identity(sizes_.size(), sizes_.size()), columns_);
  }

  [[nodiscard]] const Matrix& basis() const { return basis_; }
  [[nodiscard]] const std::vector<Index>& columns() const { return columns_; }
  [[nodiscard]] const std::vector<Redundancy>& redundant() const { return redundant_; }

  /// Takes the Gram matrix of basis() * z. Returns whether every direction is now settled.
  bool refine(const Matrix& gram) {
    const Index size = gram.rows();
    Vector pivots = gram.diagonal();
    Matrix factor = Matrix::Zero(size, size);  // each direction's parts along the resolved ones
    Matrix resolved(size, basis_.cols());
    Index rank = 0;
    std::vector<Index> left(size);
    std::iota(left.begin(), left.end(), 0);
    std::erase_if(left, [&](Index j) { return is_rounding(j, gram(j, j)); });
    std::vector<Index> kept;
    while (!left.empty()) {
      const Index j = take_next(left, gram, pivots);
      basis_.row(j) -= times(factor.row(j).head(rank), resolved.topRows(rank));
      const bool is_resolved = pivots[j] > kResolvedShare * gram(j, j);
      if (is_resolved && is_rounding(j, pivots[j])) continue;
      kept.push_back(j);
      if (!is_resolved) continue;
      const double norm = std::sqrt(pivots[j]);
      resolved.row(rank) = basis_.row(j) /= norm;
      for (const Index i : left) {
        factor(i, rank) =
            (gram(i, j) - factor.row(i).head(rank).dot(factor.row(j).head(rank))) / norm;
        pivots[i] -= factor(i, rank) * factor(i, rank);
      }
      ++rank;
    }
    basis_ = pick_rows(basis_, kept);
    for (Index& row : kept) row = columns_[row];
    columns_ = kept;
    return rank == std::ssize(kept);
  }

 private:
  /// The first direction that is not far weaker than the strongest. The order decides which of
  /// several collinear columns is named, and the strength keeps the combinations small.
  Index take_next(std::vector<Index>& left, const Matrix& gram, const Vector& pivots) const {
    constexpr double kWeaker = 1.0 / 16;
    const auto strength = [&](Index j) {
      if (!(pivots[j] > kResolvedShare * gram(j, j))) return 0.0;
      return std::sqrt(pivots[j]) / std::abs(basis_(j, columns_[j]) * sizes_[columns_[j]]);
    };
    const double strongest = strength(std::ranges::max(left, {}, strength));
    const auto next =
        std::ranges::find_if(left, [&](Index j) { return strength(j) >= kWeaker * strongest; });
    const Index taken = *next;
    left.erase(next);
    return taken;
  }

  /// Whether a direction with these squares is rounding error; if so, records what it combines.
  bool is_rounding(Index row, double squares) {
    const Vector terms = basis_.row(row).cwiseAbs().cwiseProduct(sizes_.transpose());
    if (std::sqrt(squares) > kRoundingShare * terms.sum()) return false;
    constexpr double kNotableShare = 1e-7;
    Redundancy found{.column = columns_[row]};
    const Index signals = sizes_.size() - (has_intercept_ ? 1 : 0);
    for (Index k = 0; k < signals; ++k) {
      if (k != found.column && terms[k] > kNotableShare * terms[found.column])
        found.combines.push_back(k);
    }
    if (has_intercept_ && found.combines.empty() && sizes_[found.column] > 0)
      found.combines = {signals};
    redundant_.push_back(std::move(found));
    return true;
  }

  Vector sizes_;
  bool has_intercept_;
  std::vector<Index> columns_;  // the regressor behind each row of the basis
  Matrix basis_;
  std::vector<Redundancy> redundant_;
};

std::vector<Range> as_ranges(const std::vector<Index>& ascending) {
  std::vector<Range> ranges;
  for (const Index index : ascending) {
    if (ranges.empty() || ranges.back().end != index) ranges.push_back({index, index});
    ++ranges.back().end;
  }
  return ranges;
}

void separate_regressors(const Source& source, const Moments& moments, const Vector& sizes,
                         Conditioning& result, Context& context) {
  constexpr int kMostRounds = 8;
  Orthogonaliser directions(sizes, source.has_intercept());
  Frame& frame = result.frame;
  bool settled = directions.refine(moments.gram(directions.columns(), directions.columns()));
  for (int round = 1; !settled && round < kMostRounds; ++round) {
    frame.basis = directions.basis();
    settled = directions.refine(measure_moments(source, frame, context).gram);
  }
  result.redundant = directions.redundant();
  std::ranges::sort(result.redundant, {}, &Redundancy::column);

  std::vector<Index> kept = directions.columns();
  std::ranges::sort(kept);
  frame.regressors = as_ranges(kept);
  frame.basis.reset();
  // Leaving columns out is free, where whitening costs a product per step and pass.
  if (accept_moments({moments.gram(kept, kept), pick_columns(moments.cross, kept), {}}, result))
    return;
  // Any rotation of the basis whitens too. This one keeps the large entries in the weak
  // directions' rows, so that coefficients convert back without cancellation.
  frame.basis = pivoted_qr(pick_columns(directions.basis(), kept), 0).r;
  Moments whitened = measure_moments(source, frame, context);
  while (!accept_moments(whitened, result))
    whitened.gram.diagonal().array() += kResolvedShare * whitened.gram.trace();
}

}  // namespace

Conditioning condition(const Source& source, Frame standard, Context& context) {
  const auto [steps, p, n] = source.shape();
  const Moments moments = measure_moments(source, standard, context);
  const Vector centres = standard.centre.cwiseProduct(standard.scale).cwiseAbs();
  const auto count = static_cast<double>(steps);
  const Vector sizes = (moments.gram.diagonal() + count * centres.head(p).cwiseAbs2()).cwiseSqrt();

  Conditioning result{.frame = std::move(standard),
                      .absolute_sums = moments.absolute_sums + count * centres};
  if (!accept_moments(moments, result) ||
      kRoundingShare * result.whitener.colwise().norm().dot(sizes) >= 1) {
    separate_regressors(source, moments, sizes, result, context);
  }
  return result;
}

}  // namespace robsid
