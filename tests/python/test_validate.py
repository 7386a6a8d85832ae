import io
import json

import numpy as np
import pandas as pd
import pytest

import robsid

PLANT = robsid.Model(
    [[0.9, 0.1, -0.2, 0], [0, 0.6, 0.1, 0.1]], [[1, 0.5], [2, 0]], [3, 4], input_lags=2, delay=1
)
LOG = robsid.simulate(PLANT, 400, noise=0.3, share=0.05)
HISTORY = 3


def recursion(x, u, origin, end):
    """The states up to row `end`, from the readings up to row `origin`."""
    x = x.copy()
    for t in range(origin, end):
        x[t + 1] = (
            PLANT.A @ np.r_[x[t], x[t - 1]] + PLANT.B @ np.r_[u[t - 1], u[t - 2]] + PLANT.offset
        )
    return x[: end + 1]


def matlab_fit(y, predicted):
    return 100 * (1 - np.linalg.norm(y - predicted, axis=0) / np.linalg.norm(y - y.mean(0), axis=0))


def save_log(path, sample_time=1.0, log=LOG):
    frame = pd.DataFrame(
        np.c_[log.u, log.x[:, ::-1], log.attacked], columns=["u1", "x2", "x1", "hit"]
    )
    frame.insert(0, "time", sample_time * frame.index)
    frame.to_csv(path, index=False)


@pytest.mark.parametrize("horizon", [1, 2, 17])
def test_predictions_follow_the_recursion(horizon):
    predicted = PLANT.predict(LOG.x, u=LOG.u, horizon=horizon)
    first = HISTORY - 1 + horizon
    expected = [recursion(LOG.x, LOG.u, t - horizon, t)[-1] for t in range(first, len(LOG.x))]
    assert np.isnan(predicted[:first]).all()
    np.testing.assert_allclose(predicted[first:], expected, rtol=1e-10)


def test_a_free_run_passes_missing_states_and_restarts_after_a_missing_input():
    x, u = LOG.x.copy(), LOG.u.copy()
    x[50:60], u[200] = np.nan, np.nan
    predicted = PLANT.predict(x, u=u)
    np.testing.assert_allclose(predicted[3:202], recursion(x, u, 2, 201)[3:], rtol=1e-10)
    assert np.isnan(predicted[202:204]).all()
    np.testing.assert_allclose(predicted[204:], recursion(x, u, 203, len(x) - 1)[204:], rtol=1e-10)


def test_no_prediction_crosses_the_seam_between_runs():
    runs = PLANT.predict([LOG.x[:90], LOG.x[200:]], u=[LOG.u[:90], LOG.u[200:]], horizon=4)
    np.testing.assert_array_equal(runs[1], PLANT.predict(LOG.x[200:], u=LOG.u[200:], horizon=4))


def test_the_fit_is_matlabs():
    one, five, free = PLANT.validate(LOG.x, u=LOG.u, horizon=5).fits
    for figures, held in [(one, LOG.x[2:-1]), (five, LOG.x[2:-5]), (free, LOG.x[2])]:
        predicted = PLANT.predict(LOG.x, u=LOG.u, horizon=figures.horizon)[-figures.rows :]
        y = LOG.x[-figures.rows :]
        np.testing.assert_allclose(figures.fit, matlab_fit(y, predicted))
        np.testing.assert_allclose(figures.hold, matlab_fit(y, held))
        np.testing.assert_allclose(figures.rmse, np.sqrt(np.mean((y - predicted) ** 2, axis=0)))


def test_a_model_that_diverges_gets_a_bad_figure_and_no_restart():
    x = np.random.default_rng(0).standard_normal(3000)
    free = robsid.Model([[-3]]).validate(x).fits[-1]
    assert free.rows == 2999
    assert free.fit[0] < -1e100


def test_unflagged_figures_and_detection_follow_the_alarms():
    model = robsid.fit(LOG.x, u=LOG.u, lags=2, delay=1).model
    labels = np.roll(LOG.attacked, 1) | LOG.attacked
    result = model.validate(LOG.x, u=LOG.u, labels=labels)
    alarms = model.score(LOG.x, u=LOG.u).alarms
    calm = ~alarms & (np.arange(len(alarms)) >= HISTORY)
    one_step = model.predict(LOG.x, u=LOG.u, horizon=1)
    assert result.fits[3].unflagged
    np.testing.assert_allclose(result.fits[3].fit, matlab_fit(LOG.x[calm], one_step[calm]))
    assert result.detection.precision == pytest.approx(labels[alarms].mean())
    assert result.detection.recall == pytest.approx(alarms[labels].mean())
    assert result.detection.faults == np.sum(np.diff(np.r_[0, labels]) == 1)
    assert result.to_pandas().loc["x2", ("unflagged", "1 step", "fit")] == result.fits[3].fit[1]


def test_the_commands_match_columns_by_name_and_check_the_sample_time(command, tmp_path):
    save_log(tmp_path / "log.csv")
    command("fit", "log.csv", "--states", "x1,x2", "--lags", 2, "--delay", 1, "-o", "m.json")
    model = robsid.load(tmp_path / "m.json")
    result = json.loads(
        command("validate", "m.json", "log.csv", "--labels", "hit", "--json").stdout
    )
    expected = model.validate(LOG.x, u=LOG.u, labels=LOG.attacked)
    np.testing.assert_allclose([f["fit"] for f in result["fits"]], [f.fit for f in expected.fits])
    assert result["detection"]["f1"] == expected.detection.f1
    assert "free run" in command("validate", "m.json", "log.csv").stdout
    predicted = pd.read_csv(io.StringIO(command("predict", "m.json", "log.csv").stdout))
    np.testing.assert_allclose(predicted[["x1", "x2"]], model.predict(LOG.x, u=LOG.u))

    save_log(tmp_path / "slow.csv", sample_time=2.0)
    for name in ["validate", "predict", "monitor"]:
        assert "sample time" in command(name, "m.json", "slow.csv", status=2).stderr


def test_a_holdout_is_not_fitted_and_is_all_that_is_judged(command, tmp_path):
    save_log(tmp_path / "log.csv")
    words = ["fit", "log.csv", "--states", "x1,x2", "--lags", 1]
    output = command(*words, "--holdout", 0.25, "--json").stdout
    result, first = json.loads(output), len(LOG.x) - 101
    model = robsid.fit(LOG.x[:first], u=LOG.u[:first], lags=1).model
    np.testing.assert_allclose(result["model"]["A"], model.A)
    expected = model.validate(LOG.x[first - 1 :], u=LOG.u[first - 1 :])
    assert result["holdout"]["first_row"] == first
    for found, wanted in zip(result["holdout"]["fits"][:3], expected.fits, strict=False):
        np.testing.assert_allclose(found["fit"], wanted.fit)
    command(*words, "--holdout", 30, status=2)
