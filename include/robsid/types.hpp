#pragma once

#include <Eigen/Core>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace robsid {

using Index = Eigen::Index;

// Unaligned, so that a caller compiled for another instruction set can own and free them.
using Matrix =
    Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign>;
using Vector = Eigen::Matrix<double, Eigen::Dynamic, 1, Eigen::DontAlign>;
using Mask = Eigen::Array<bool, Eigen::Dynamic, 1, Eigen::DontAlign>;

/// A borrowed table of doubles in any layout. Any Eigen matrix, map or block converts to it.
struct MatrixView {
  const double* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index row_stride = 0;  ///< Distance between rows, in doubles.
  Index col_stride = 0;  ///< Distance between columns, in doubles.

  MatrixView() = default;
  MatrixView(const double* data, Index rows, Index cols, Index row_stride, Index col_stride)
      : data(data), rows(rows), cols(cols), row_stride(row_stride), col_stride(col_stride) {}
  template <class Derived>
  MatrixView(const Eigen::MatrixBase<Derived>& matrix)  // NOLINT(google-explicit-constructor)
      : MatrixView(matrix.derived().data(), matrix.rows(), matrix.cols(),
                   matrix.derived().rowStride(), matrix.derived().colStride()) {}

  double operator()(Index row, Index col) const {
    return data[row * row_stride + col * col_stride];
  }
};

/// The indices from `begin` up to, and not including, `end`.
struct Range {
  Index begin = 0;
  Index end = 0;

  [[nodiscard]] Index size() const { return end - begin; }
  bool operator==(const Range&) const = default;
};

/// Something that the user should know about a log or a fit.
struct Notice {
  std::string kind;                    ///< A fixed word for programs, such as "collinear".
  std::string message;                 ///< One plain sentence for people.
  std::vector<std::string> columns{};  ///< The columns that it speaks of.
};

/// Called on the caller's thread, some 20 times a second during a long call, with the name of the
/// current stage and the share of it that is done (NaN if unknown). Return false to cancel: the
/// call then throws Cancelled.
using Progress = std::function<bool(std::string_view stage, double done)>;

}  // namespace robsid
