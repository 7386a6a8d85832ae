import pickle

import control
import matplotlib
import numpy as np
import pandas as pd
import pytest
from scipy import signal
from sklearn.exceptions import ConvergenceWarning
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


def test_python_controls_defaults_drop_no_state(monkeypatch):
    monkeypatch.setitem(control.config.defaults, "statesp.remove_useless_states", True)
    assert robsid.Model(np.diag([0.5, 0]), [[1], [0]]).to_control().state_labels == ["x1", "x2"]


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


def test_the_regressor_warns_and_weighs_as_scikit_learns_own_do():
    features, targets = RNG.standard_normal((60, 2)), RNG.standard_cauchy(60)
    with pytest.warns(ConvergenceWarning) as caught:
        SumOfNormsRegressor(max_iter=1).fit(features, targets)
    assert [isinstance(each.message, robsid.ConvergenceWarning) for each in caught] == [True]
    plain, weighted = (SumOfNormsRegressor().fit(features, targets, w) for w in (None, 2))
    np.testing.assert_allclose(weighted.coef_, plain.coef_, atol=1e-6)


def attacked_frame():
    log = robsid.simulate(robsid.paper_system(2, 1), 300, noise=0.1, share=0.05)
    stamps = pd.date_range("2026-03-01", periods=301, freq="min", tz="Europe/Oslo")
    return pd.DataFrame(np.c_[log.x, log.u], columns=["cost $_$", "flow", "u"], index=stamps)


def test_per_row_results_carry_the_frames_own_index():
    frame = attacked_frame()[::-1]
    fit = robsid.fit(frame)
    table = fit.to_pandas()
    assert table.index.equals(frame.index)
    np.testing.assert_array_equal(table["flagged"], fit.flagged)
    np.testing.assert_array_equal(table["d_flow"], fit.disturbances[:, 1])
    runs = robsid.fit([frame.to_numpy()[:100], frame.to_numpy()[100:]]).to_pandas()
    assert [len(run) for run in runs] == [100, 201]


def test_the_plot_marks_the_flagged_rows():
    matplotlib.use("agg")
    fit = robsid.fit(attacked_frame())
    figure = fit.plot()
    figure.canvas.draw()
    assert [axes.get_title("left") for axes in figure.axes[:3]] == ["cost $_$", "flow", "u"]
    assert len(figure.axes[0].lines[1].get_xdata()) == fit.flagged.sum() > 0


@pytest.mark.parametrize("options", [{}, {"method": "l1"}, {"every": 2}])
def test_a_fit_survives_a_pickle(options):
    fit = robsid.fit(attacked_frame()[::-1], **options)
    copy = pickle.loads(pickle.dumps(fit))
    pd.testing.assert_frame_equal(copy.to_pandas(), fit.to_pandas())
    assert (copy.events, copy.notices, copy.status) == (fit.events, fit.notices, fit.status)
    assert copy.model.to_json() == fit.model.to_json()
    assert copy.certify().to_json() == fit.certify().to_json()
