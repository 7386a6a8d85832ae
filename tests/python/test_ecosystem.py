import control
import numpy as np
import pytest
from scipy import signal
from sklearn.utils.estimator_checks import parametrize_with_checks

import robsid
from robsid.sklearn import SumOfNormsRegressor

RNG = np.random.default_rng(4)
LAGGED = robsid.Model(
    0.2 * RNG.standard_normal((2, 6)),
    RNG.standard_normal((2, 4)),
    states=["a.1", "a_1"],
    inputs=["valve.1", "pump"],
    delay=[0, 3],
)


def test_the_companion_form_responds_as_the_model():
    u = np.r_[np.zeros((5, 2)), RNG.standard_normal((40, 2))]
    x = np.zeros((45, 2))
    for t in range(4, 44):
        inputs = [u[t, 0], u[t - 3, 1], u[t - 1, 0], u[t - 4, 1]]
        x[t + 1] = LAGGED.A @ np.r_[x[t], x[t - 1], x[t - 2]] + LAGGED.B @ inputs
    system = LAGGED.to_control()
    np.testing.assert_allclose(control.forced_response(system, U=u.T).outputs.T, x, atol=1e-12)
    np.testing.assert_allclose(signal.dlsim(LAGGED.to_scipy(), u)[1], x, atol=1e-12)
    assert system.dt is True
    assert system.output_labels == ["a_1_", "a_1"]
    np.testing.assert_allclose(np.poly(LAGGED.poles), np.poly(system.A[:6, :6]), atol=1e-12)


def test_a_model_without_inputs_converts():
    model = robsid.Model(np.diag([0.5, 0.2]), sample_time=2)
    assert model.to_control().dt == model.to_scipy().dt == 2
    np.testing.assert_allclose(
        model.to_continuous().to_control().A, np.diag(np.log([0.5, 0.2]) / 2)
    )


@pytest.mark.parametrize("units", [[1, 1, 1, 1], [1e-6, 1, 1e6, 1e3]])
def test_continuous_time_undoes_sampling(units):
    # An integrator, a fast pole, and an oscillation near half the sampling rate.
    a = np.array([[0, 1, 0, 0], [0, -1, 30, 0], [0, -30, -1, 2], [0, 0, 0, -80.0]])
    b, scale = RNG.standard_normal((4, 3)), np.array(units)[:, None]
    sampled_a, sampled_b, *_ = signal.cont2discrete((a, b, np.eye(4), 0 * b), 0.1)
    model = robsid.Model(
        scale * sampled_a / scale.T, scale * sampled_b[:, :2], scale[:, 0] * sampled_b[:, 2]
    )
    system = model.to_continuous(0.1)
    np.testing.assert_allclose(system.A * scale.T / scale, a, atol=1e-8)
    np.testing.assert_allclose(np.c_[system.B, system.offset] / scale, b, atol=1e-8)
    assert system.to_scipy().dt is None


@pytest.mark.parametrize(
    ("model", "sample_time", "cause"),
    [
        (robsid.Model([[-0.5]]), 1, "pole at -0.5"),
        (LAGGED, 1, "delays"),
        (LAGGED, None, "sample time"),
    ],
)
def test_continuous_time_is_refused_where_there_is_none(model, sample_time, cause):
    with pytest.raises(robsid.InputError, match=cause):
        model.to_continuous(sample_time)


def test_a_frame_labels_the_coefficients():
    frame = LAGGED.to_pandas()
    assert frame.loc["a_1", "a.1[t-2]"] == LAGGED.A[1, 4]
    assert frame.loc["a.1", "pump[t-4]"] == LAGGED.B[0, 3]


@parametrize_with_checks([SumOfNormsRegressor(), SumOfNormsRegressor(loss="l1")])
def test_the_regressor_passes_scikit_learns_checks(estimator, check):
    check(estimator)
