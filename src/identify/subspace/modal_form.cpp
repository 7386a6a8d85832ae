#include "identify/subspace/modal_form.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "core/linalg.hpp"

namespace robsid::subspace {
namespace {

using Complex = std::complex<double>;

Section section_of(Complex first, Complex second) {
  return {2, (2.0 - first - second).real(), ((1.0 - first) * (1.0 - second)).real()};
}

/// Appends the section of two modes. Its own eigenvectors are (1, 1 - the other pole).
void append_pair(const Eigensystem& modes, Index first, Index second, Index& filled,
                 Sections& split) {
  const Complex one = modes.values[first];
  const Complex other = modes.values[second];
  // Equal poles are parted by a hair, since a section cannot hold two independent modes at one.
  constexpr double kHair = 1e-9;
  const Complex gap = std::abs(one - other) < kHair ? kHair : one - other;
  const Eigen::VectorXcd slope = (modes.vectors.col(first) - modes.vectors.col(second)) / gap;
  split.basis.col(filled++) = (modes.vectors.col(first) - (1.0 - other) * slope).real();
  split.basis.col(filled++) = slope.real();
  split.sections.push_back(section_of(one, other));
}

/// Scales each mode so that it shows as 1 in the output where it shows most.
Eigen::MatrixXcd normalise_modes(Eigensystem& modes, const Matrix& c) {
  Eigen::MatrixXcd shapes = c.cast<Complex>().lazyProduct(modes.vectors);
  for (Index mode = 0; mode < shapes.cols(); ++mode) {
    Index output = 0;
    if (shapes.col(mode).cwiseAbs2().maxCoeff(&output) == 0) continue;
    const Complex largest = shapes(output, mode);
    modes.vectors.col(mode) /= largest;
    shapes.col(mode) /= largest;
  }
  return shapes;
}

}  // namespace

Section Section::within(double radius) const {
  if (size == 1) {
    return std::abs(1 - alpha) <= radius ? *this : Section{1, 1 - std::copysign(radius, 1 - alpha)};
  }
  const Complex root = std::sqrt(Complex(alpha * alpha / 4 - beta));
  const Complex first = 1 - alpha / 2 + root;
  const Complex second = 1 - alpha / 2 - root;
  if (std::max(std::abs(first), std::abs(second)) <= radius) return *this;
  const auto inside = [&](Complex pole) { return pole / std::max(1.0, std::abs(pole) / radius); };
  return section_of(inside(first), inside(second));
}

Matrix ModalForm::transition() const {
  Matrix f = Matrix::Identity(order(), order());
  Index at = 0;
  for (const Section& section : sections) {
    f(at, at) -= section.alpha;
    if (section.size == 2) {
      f(at, at + 1) = 1;
      f(at + 1, at) = -section.beta;
    }
    at += section.size;
  }
  return f;
}

Matrix ModalForm::kalman_gain() const {
  return wiring.one_step ? Matrix(G.rightCols(C.rows())) : Matrix::Zero(order(), C.rows());
}

Matrix ModalForm::plant_transition() const { return transition() + times(kalman_gain(), C); }

Matrix ModalForm::plant_drive() const {
  Matrix drive = G.leftCols(wiring.first_output());
  drive.leftCols(H.cols()) += times(kalman_gain(), H);
  return drive;
}

Index ModalForm::parameters() const {
  const Index delays = std::ranges::count_if(wiring.delay, [](Index delay) { return delay > 0; });
  return order() * (G.cols() - wiring.first_input()) + C.size() + H.size() + delays;
}

std::optional<Sections> split_into_sections(const Matrix& f, const Matrix& c, double slow) {
  std::optional<Eigensystem> modes = eigensystem(f);
  if (!modes) return std::nullopt;
  const Matrix shapes = normalise_modes(*modes, c).real();
  Sections split{{}, Matrix(f.rows(), f.rows())};
  Index filled = 0;
  std::vector<Index> real;
  for (Index mode = 0; mode < f.rows(); ++mode) {
    if (modes->values[mode].imag() == 0) {
      real.push_back(mode);
    } else {
      append_pair(*modes, mode, mode + 1, filled, split);
      ++mode;
    }
  }
  const auto rate = [&](Index mode) { return 1 - modes->values[mode].real(); };
  const auto nearness = [&](Index one, Index other) {
    constexpr double kLeastCosine = 0.8;
    const double cosine = shapes.col(one).normalized().dot(shapes.col(other).normalized());
    const double sum = std::abs(rate(one)) + std::abs(rate(other)) + 1e-300;
    const bool apart = (std::abs(rate(one)) < slow) != (std::abs(rate(other)) < slow);
    return apart || cosine < kLeastCosine ? 0 : 2 - std::abs(rate(one) - rate(other)) / sum;
  };
  while (!real.empty()) {
    std::pair best{real[0], real[0]};
    double nearest = 0;
    for (const Index one : real) {
      for (const Index other : real) {
        if (one >= other || !(nearness(one, other) > nearest)) continue;
        nearest = nearness(one, other);
        best = {one, other};
      }
    }
    if (nearest > 0) {
      append_pair(*modes, best.first, best.second, filled, split);
    } else {
      split.basis.col(filled++) = modes->vectors.col(best.first).real();
      split.sections.push_back({1, rate(best.first)});
    }
    std::erase_if(real, [&](Index mode) { return mode == best.first || mode == best.second; });
  }
  if (!split.basis.allFinite()) return std::nullopt;
  return split;
}

std::optional<ModalForm> modal_form(const Matrix& f, const Matrix& c, Wiring wiring,
                                    double radius) {
  std::optional<Sections> split = split_into_sections(f, c);
  if (!split) return std::nullopt;
  for (Section& section : split->sections) section = section.within(radius);
  Matrix g = Matrix::Zero(f.rows(), wiring.channels(c.rows()));
  Matrix h = Matrix::Zero(c.rows(), wiring.direct_channels());
  return ModalForm{std::move(wiring), std::move(split->sections), std::move(g),
                   times(c, split->basis), std::move(h)};
}

std::optional<ModalForm> with_gain(const ModalForm& form, const std::optional<Matrix>& gain) {
  Wiring wiring = form.wiring;
  wiring.one_step = gain.has_value();
  Matrix f = form.plant_transition();
  Matrix g(form.order(), wiring.channels(form.C.rows()));
  g.leftCols(wiring.first_output()) = form.plant_drive();
  if (gain) {
    f -= times(*gain, form.C);
    g.leftCols(form.H.cols()) -= times(*gain, form.H);
    g.rightCols(gain->cols()) = *gain;
  }
  std::optional<Sections> split = split_into_sections(f, form.C);
  if (!split) return std::nullopt;
  return ModalForm{std::move(wiring), std::move(split->sections), eliminate(split->basis, g),
                   times(form.C, split->basis), form.H};
}

}  // namespace robsid::subspace
