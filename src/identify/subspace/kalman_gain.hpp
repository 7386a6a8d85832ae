#pragma once

#include "identify/subspace/refine.hpp"

namespace robsid::subspace {

/// The Kalman gain, in the basis of `plant`, with which that free-running model predicts the
/// records best one step ahead. The plant stays as it is, and the predictor's poles within
/// `radius`.
Matrix fit_kalman_gain(const ModalForm& plant, const Records& records, double radius);

}  // namespace robsid::subspace
