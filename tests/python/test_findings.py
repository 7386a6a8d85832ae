"""What a fit says of its log: events, standard errors, dynamics and notices."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import robsid
from faulty_logs import FAULTS, Plant


def kinds(x, **options):
    return {notice.kind: notice.columns for notice in robsid.fit(x, **options).notices}


@pytest.fixture(scope="module")
def eventful():
    """A push at row 100, a bad reading at 200, and two more in a row at 300."""
    plant = Plant(1, noise=0.01)
    log = plant.pushed(np.arange(500) == 100, np.array([0, 5, 0, 0]))
    log.x[200, 0] += 5
    log.x[300:302, 2] += [4, -7]
    return log


@pytest.mark.parametrize("method", ["auto", "sum-of-norms", "l1"])
def test_events_tell_a_push_from_a_bad_reading(eventful, method):
    fit = robsid.fit(eventful.x, u=eventful.u, method=method)
    found = [(e.start, e.end, e.kind, e.channels) for e in fit.events if e.peak > 10]
    assert found == [
        (100, 100, "disturbance", ["x2"]),
        (200, 201, "reading", ["x1"]),
        (300, 302, "reading", ["x3"]),
    ]
    assert np.isnan(fit.scores[0])
    assert np.array_equal(fit.flagged, np.nan_to_num(fit.scores) > 1)
    assert fit.model.score(eventful.x, u=eventful.u).alarms[[100, 200, 300]].all()


def test_events_count_rows_within_their_run(eventful):
    x, u = (np.split(values, [150, 201]) for values in (eventful.x, eventful.u))
    found = [(e.run, e.start, e.kind) for e in robsid.fit(x, u=u).events if e.peak > 10]
    # The reading at the end of a run has no next step to tell by.
    assert found == [(0, 100, "disturbance"), (1, 50, "unknown"), (2, 99, "reading")]


@pytest.mark.parametrize(
    ("fault", "kind"), [("frozen sensor, 30%", "frozen"), ("clipped sensor, 15%", "clipped")]
)
def test_stuck_sensors_are_named(fault, kind):
    log = FAULTS[fault](Plant(0))
    fit = robsid.fit(log.x, u=log.u)
    assert {(e.kind, e.channels[0]) for e in fit.events if e.peak >= 2} == {("reading", "x1")}
    assert kinds(log.x, u=log.u)[kind] == ["x1"]


def test_standard_errors_are_those_of_least_squares_on_the_unflagged_steps():
    log = FAULTS["pushes, 30%"](Plant(0))
    fit = robsid.fit(log.x, u=log.u)
    z, y = (part[~fit.flagged[1:]] for part in log.regression())
    variance = np.linalg.lstsq(z, y, rcond=None)[1] / (len(z) - z.shape[1])
    expected = np.sqrt(np.outer(variance, np.diag(np.linalg.inv(z.T @ z))))
    assert np.c_[tuple(fit.standard_errors)] == pytest.approx(expected, rel=1e-6)
    assert robsid.fit(log.x, u=log.u, method="l1").standard_errors is None


def test_standard_errors_are_withheld_for_coloured_residuals():
    white = np.random.default_rng(0).standard_normal((2000, 2))
    x = np.c_[lfilter([1], [1, -0.5], white[:, 0]), lfilter([1], [1, -1.5, 0.7], white[:, 1])]
    errors = robsid.fit(x).standard_errors.A
    assert np.isfinite(errors[0]).all()
    assert np.isnan(errors[1]).all()
    assert kinds(x) == {"coloured-residuals": ["x2"]}
    assert kinds(x, lags=2) == {}


def test_time_constants_and_gains():
    model = robsid.Model([[1.3, -0.4]], [[0.1, 0.2]], inputs=["u"], sample_time=2)
    assert model.time_constants == pytest.approx(-2 / np.log([0.8, 0.5]))
    assert model.gains.item() == pytest.approx(3)
    integrator = robsid.Model([[1.0]], [[1.0]])
    assert np.isinf(integrator.time_constants).all()
    assert np.isnan(integrator.gains).all()


def test_a_healthy_log_has_no_notices():
    for seed in range(10):
        log = Plant(seed).run()
        assert kinds(log.x, u=log.u) == {}


@pytest.mark.parametrize(
    ("extra", "kind", "columns"),
    [
        (lambda u: np.full(500, 7.0), "constant", ["u3"]),
        (lambda u: 2 * u[:, 0] + 1, "collinear", ["u3", "u1"]),
        (lambda u: u[:, 0] + 1e-4 * np.sin(np.arange(500) ** 2), "barely-excited", ["u1", "u3"]),
        (lambda u: np.arange(500) > 250, "barely-excited", ["u3"]),
    ],
)
def test_notices_name_a_poor_input(extra, kind, columns):
    log = Plant(0).run()
    assert kinds(log.x, u=np.c_[log.u, extra(log.u)]) == {kind: columns}


def test_a_notice_names_an_input_under_feedback():
    rng = np.random.default_rng(0)
    x, u = np.zeros(1000), rng.standard_normal((1000, 2))
    for t in range(999):
        u[t, 1] = 0.3 * u[t, 1] - 0.5 * x[t]
        x[t + 1] = 0.9 * x[t] + u[t].sum() + rng.standard_normal()
    assert kinds(x, u=u) == {"feedback": ["u2"]}


@pytest.mark.parametrize(
    ("fault", "rows", "kind"),
    [
        ("healthy", 50, "few-steps"),
        ("pushes, 60%", 500, "mostly-flagged"),
        ("inputs cut for a stretch, 30%", 500, "two-models"),
    ],
)
def test_notices_doubt_the_flags(fault, rows, kind):
    log = FAULTS[fault](Plant(0, rows=rows))
    assert list(kinds(log.x, u=log.u)) == [kind]


@pytest.fixture
def csv(eventful, tmp_path):
    frame = pd.DataFrame(np.c_[eventful.x, eventful.u], columns=["a", "b", "c", "d", "u1", "u2"])
    frame.insert(0, "time", pd.date_range("2024-03-01", periods=500, freq="min"))
    frame.to_csv(tmp_path / "log.csv", index=False)
    return tmp_path / "log.csv"


def test_the_command_writes_a_line_per_step(command, csv):
    table = pd.read_csv(io.StringIO(command("fit", csv, "--steps", "-").stdout))
    fit = robsid.fit(csv)
    assert list(table) == ["time", "score", "flagged", "d_a", "d_b", "d_c", "d_d"]
    assert table["time"][100] == "2024-03-01 01:40:00"
    assert np.array_equal(table["flagged"], fit.flagged)
    assert np.allclose(table.iloc[:, 3:], fit.disturbances, equal_nan=True)
    assert "log.csv" in command("fit", csv, "--steps", csv, status=2).stderr


def test_the_command_reports_events_and_dynamics(command, csv):
    text = command("fit", csv, "--lags", "auto").stdout
    for part in ["auto, 1 lag", "standard errors", "time constant", "steady-state gains"]:
        assert part in text
    assert any("01:40:00" in line and "disturbance" in line for line in text.splitlines())
    flags = "--method", "l1", "--false-alarm-rate", 0.01, "--json"
    result = json.loads(command("fit", csv, *flags).stdout)
    assert result["model"]["detector"]["false_alarm_rate"] == 0.01
    assert {"from": "2024-03-01 03:20:00", "kind": "reading"}.items() <= next(
        event for event in result["events"] if event["start"] == 200
    ).items()
    assert len(result["dynamics"]["poles"]) == 4


def test_the_command_thins_a_log(command, csv):
    model = json.loads(command("fit", csv, "--every", 2, "-o", "-").stdout)
    assert (model["time"]["sample_time"], model["time"]["every"]) == (120, 2)
    assert "every is 0" in command("fit", csv, "--every", 0, status=2).stderr
