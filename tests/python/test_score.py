"""Scoring a new log."""

import json

import numpy as np
import pandas as pd
import pytest

import robsid
from faulty_logs import Plant

TRAINING = 3000


@pytest.fixture(scope="module")
def log():
    return Plant(0, rows=33_000).run()


@pytest.fixture(scope="module")
def model(log):
    return robsid.fit(log.x[:TRAINING], u=log.u[:TRAINING]).model


@pytest.mark.parametrize("rate", [0.1, 0.01, 0.001])
def test_false_alarms_come_near_the_rate_and_not_above(log, model, rate):
    alarms = model.score(log.x[TRAINING:], u=log.u[TRAINING:], false_alarm_rate=rate).alarms
    assert rate / 5 < alarms.mean() < 1.3 * rate


def test_limits_follow_heavy_tails_and_drift():
    plant = Plant(1, rows=20_000)
    plant.noise /= np.sqrt(plant.rng.chisquare(8, (20_000, 1)) / 8)
    plant.noise += 0.05 * np.sin(np.arange(20_000)[:, None] / [30, 41, 53, 67])
    log = plant.run()
    model = robsid.fit(log.x[:4000], u=log.u[:4000], false_alarm_rate=0.01).model
    assert model.score(log.x[4000:], u=log.u[4000:]).alarms.mean() < 0.015


def test_scores_follow_the_documented_formula(log, model):
    detector = json.loads(model.to_json())["detector"]
    z, y = (part[:200] for part in log.regression())
    e = (y - z @ np.c_[model.A, model.B, model.offset].T) @ np.transpose(detector["whiten"])
    q = (z - detector["centre"]) @ np.transpose(detector["leverage"])
    window = np.tri(200) - np.tri(200, k=-detector["window"])
    spike = np.sum(e**2, 1) / (1 + np.sum(q**2, 1))
    drift = np.sum((window @ e @ np.transpose(detector["drift"])) ** 2, 1) / (
        detector["window"] + np.sum((window @ q) ** 2, 1)
    )
    limits = [np.dot(detector[tail], [1, -np.log(5e-4)]) for tail in ("spike_tail", "drift_tail")]
    expected = np.maximum(spike / limits[0], drift / limits[1])
    assert model.score(log.x[:201], u=log.u[:201]).scores[1:] == pytest.approx(expected)


def test_scores_are_causal(log, model):
    whole, part = (model.score(log.x[:rows], u=log.u[:rows]).scores for rows in (500, 123))
    assert np.array_equal(whole[:123], part, equal_nan=True)


def test_a_score_depends_on_the_last_steps_alone_and_not_on_the_threads(log, model):
    x = log.x[:9000].copy()
    x[np.r_[1640:1660, 3000:3400:2]] = np.nan
    whole = model.score(x, u=log.u[:9000]).scores
    assert np.array_equal(whole, model.score(x, u=log.u[:9000], threads=1).scores, equal_nan=True)
    for start in range(0, 8000, 500):
        rows = slice(start, start + 1100)
        part = model.score(x[rows], u=log.u[rows]).scores
        np.testing.assert_allclose(part[600:], whole[rows][600:], rtol=1e-9)


def test_a_small_lasting_fault_is_found(model):
    plant = Plant(0, rows=33_000)
    faulty = plant.pushed(np.arange(33_000) >= 32_700, np.array([0.2, 0, 0, 0]))
    alarms = model.score(faulty.x[-500:], u=faulty.u[-500:]).alarms
    assert alarms[:200].mean() < 0.05
    assert alarms[225:].all()


@pytest.mark.parametrize("wild", [50, 1e300])
def test_one_wild_reading_leaves_no_trail(log, model, wild):
    x = log.x[:300].copy()
    x[100, 1] = wild
    result = model.score(x, u=log.u[:300])
    assert result.alarms[100]
    assert not result.alarms[102:].any()
    assert np.isfinite(result.scores[1:]).all()


def test_gaps_runs_and_missing_values_restart_the_lags(log):
    model = robsid.fit(log.x[:TRAINING], u=log.u[:TRAINING], lags=2).model
    rows = np.r_[0:100, 150:250]
    x = log.x[rows]
    x[30, 0] = np.nan
    scores = model.score(x, u=log.u[rows], time=rows).scores
    assert list(np.flatnonzero(np.isnan(scores))) == [0, 1, 30, 31, 32, 100, 101]
    assert np.nanmax(scores) < 1.5
    first, second = model.score([log.x[:99]] * 2, u=[log.u[:99]] * 2).scores
    assert np.array_equal(first, second, equal_nan=True)


@pytest.mark.parametrize("role", ["x", "u"])
def test_a_constant_column_that_moves_is_an_alarm(log, role):
    data = {"x": log.x[:600], "u": log.u[:600]}
    data[role] = np.c_[data[role], np.full(600, 2.0)]
    model = robsid.fit(**data).model
    data[role][400:, -1] = 2.001
    alarms = model.score(**data).alarms
    assert alarms[400:].all()
    assert alarms[:400].mean() < 0.02


def test_columns_are_matched_by_name_and_arrays_by_place(log):
    frame = pd.DataFrame(np.c_[log.x, log.u][:500], columns=[*"abcd", "pump", "valve"])
    model = robsid.fit(frame, inputs=["pump", "valve"]).model
    expected = model.score(log.x[:500], u=log.u[:500]).scores
    assert np.array_equal(model.score(frame.iloc[:, ::-1]).scores, expected, equal_nan=True)
    with pytest.raises(ValueError, match="pump"):
        model.score(log.x[:500])


def test_the_detector_round_trips(log, model):
    loaded = robsid.Model.from_json(model.to_json())
    first, second = (m.score(log.x[:500], u=log.u[:500]).scores for m in (model, loaded))
    assert np.array_equal(first, second, equal_nan=True)
    damaged = json.loads(model.to_json())
    damaged["detector"]["spike_tail"] = [1, -1]
    with pytest.raises(ValueError, match="tail"):
        robsid.Model.from_json(json.dumps(damaged))


def test_what_cannot_be_scored_is_refused(log, model):
    with pytest.raises(ValueError, match="not fitted"):
        robsid.Model([[0.5]]).score(np.zeros(9))
    for rate in (0, 0.5, np.nan):
        with pytest.raises(ValueError, match="false-alarm rate"):
            model.score(log.x[:9], u=log.u[:9], false_alarm_rate=rate)
