#pragma once

// A predictor x[t+1] = F x[t] + G z[t], yhat[t] = C x[t] + H z[t], with F block diagonal. Its
// channels z are a constant, the delayed inputs and, if it looks one step ahead, the outputs. So a
// free run and a Kalman predictor are fitted alike, with n parameters for n poles.

#include <optional>
#include <vector>

#include "robsid/types.hpp"

namespace robsid::subspace {

/// A block of F: I + [-alpha 1; -beta 0], whose poles p solve (p-1)^2 + alpha (p-1) + beta = 0, or
/// 1 - alpha alone. Two real poles can meet and turn complex, and slow poles lose no digits.
struct Section {
  Index size = 1;
  double alpha = 0;
  double beta = 0;

  /// The nearest section whose poles have at most this modulus.
  [[nodiscard]] Section within(double radius) const;
  bool operator==(const Section&) const = default;
};

/// What drives a predictor.
struct Wiring {
  std::vector<Index> delay{};  ///< Per input.
  bool offset = true;
  bool direct = false;    ///< Whether H has the inputs, beside the constant.
  bool one_step = false;  ///< Whether the outputs are fed back.

  [[nodiscard]] Index first_input() const { return offset ? 1 : 0; }
  [[nodiscard]] Index first_output() const { return first_input() + std::ssize(delay); }
  [[nodiscard]] Index channels(Index outputs) const {
    return first_output() + (one_step ? outputs : 0);
  }
  /// H acts on so many leading channels.
  [[nodiscard]] Index direct_channels() const { return direct ? first_output() : first_input(); }
};

struct ModalForm {
  Wiring wiring;
  std::vector<Section> sections;
  Matrix G;
  Matrix C;
  Matrix H;
  Matrix starts{};  ///< The first state of each run, a row each; zero for runs that it lacks.

  [[nodiscard]] Index order() const { return C.cols(); }
  /// F, and the plant's own A = F + K C.
  [[nodiscard]] Matrix transition() const;
  [[nodiscard]] Matrix plant_transition() const;
  /// The part of G on the outputs; zero for a free run.
  [[nodiscard]] Matrix kalman_gain() const;
  /// How the constant and the inputs drive the plant's own state.
  [[nodiscard]] Matrix plant_drive() const;
  /// How many can be told apart, without the runs' first states.
  [[nodiscard]] Index parameters() const;
};

/// F = basis blocks basis^-1, with the blocks as sections.
struct Sections {
  std::vector<Section> sections;
  Matrix basis;
};

/// Neighbouring real poles share a section if `c` shows them alike in the outputs, and if both
/// or neither are within `slow` of 1. Empty if the eigenvectors cannot be found.
std::optional<Sections> split_into_sections(const Matrix& f, const Matrix& c, double slow = 0);

/// The predictor with these poles and output directions, and with G and H at zero. Poles outside
/// `radius` are moved inside.
std::optional<ModalForm> modal_form(const Matrix& f, const Matrix& c, Wiring wiring, double radius);

/// The same plant with another Kalman gain, in the basis of `form`, or with none for a free run.
/// Its first states are zero.
std::optional<ModalForm> with_gain(const ModalForm& form, const std::optional<Matrix>& gain);

}  // namespace robsid::subspace
