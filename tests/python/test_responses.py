"""The gain, time constant and dead time of each path."""

import json

import control
import numpy as np
import pandas as pd
import pytest

import robsid

S = control.tf("s")


def sampled(plant, step=1.0, delay=0):
    form = control.ss(plant).sample(step)
    return robsid.Model(form.A, form.B, C=form.C, D=form.D, delay=delay, sample_time=step)


def only_path(model):
    (path,) = model.responses().values()
    return path


@pytest.mark.parametrize("time_constant", [0.3, 158, 3e5])
@pytest.mark.parametrize("delay", [0, 15, 5000])
def test_a_first_order_plant_is_described_exactly(time_constant, delay):
    pole = np.exp(-2 / time_constant)
    lagged = robsid.Model([[pole]], [[-0.77 * (1 - pole)]], delay=delay, sample_time=2)
    for model in [lagged, sampled(-0.77 / (time_constant * S + 1), 2.0, delay)]:
        path = only_path(model)
        assert path[:3] == ("x1", "u1", "settles")
        assert path[3:] == pytest.approx([-0.77, time_constant, 2 * delay], rel=1e-6, abs=1e-3)


def test_a_dead_time_that_is_spelt_as_input_lags_is_found():
    path = only_path(robsid.Model([[np.exp(-0.1)]], [[0, 0, 0, 1]], input_lags=4))
    assert path[4:] == pytest.approx([10, 3])


@pytest.mark.parametrize(
    "plant",
    [1 / (157 * S + 1) / (8 * S + 1), 2 / (40 * S + 1) ** 4, (1 - 30 * S) / (50 * S + 1) ** 2],
)
def test_higher_orders_follow_the_two_point_rule(plant):
    times, rise = control.step_response(plant / plant.dcgain(), np.arange(0, 500, 0.1))
    early, late = (times[np.argmax(rise > share)] for share in (0.2835, 0.6321))
    path = only_path(sampled(plant, delay=7))
    assert path.time_constant == pytest.approx(1.5 * (late - early), abs=0.3)
    assert path.time_constant + path.dead_time == pytest.approx(late + 7, abs=0.2)


@pytest.mark.parametrize(
    ("plant", "shape", "gain"),
    [
        (1 / (S * (5 * S + 1)), "integrates", np.nan),
        (1 / S**2, "integrates", np.nan),
        (1 / (20 * S - 1), "unstable", np.nan),
        (3 / (100 * S**2 + 4 * S + 1), "oscillates", 3),
        (1 / (100 * S**2 + 1), "oscillates", np.nan),
        ((90 * S + 1) / (30 * S + 1) / (5 * S + 1), "overshoots", 1),
        (S / (30 * S + 1), "overshoots", 0),
    ],
)
def test_other_shapes_are_named_and_get_no_times(plant, shape, gain):
    path = only_path(sampled(plant))
    assert path.shape == shape
    assert path[3:] == pytest.approx([gain, np.nan, np.nan], nan_ok=True, abs=1e-9)


def test_an_integrator_spares_the_paths_that_avoid_it():
    paths = robsid.Model([[0.5, 0], [1, 1]], [[1, 0], [0, 1]]).responses()
    shapes = [path.shape for path in paths.values()]
    assert shapes == ["settles", "settles", "integrates", "integrates"]
    assert (paths["x1", "u1"].gain, paths["x1", "u2"].gain) == (2, 0)


def test_the_summary_and_the_json_give_them_in_the_logs_time(command, tmp_path):
    pole = np.exp(-2 / 50)
    log = robsid.simulate(robsid.Model([[pole]], [[3 * (1 - pole)]], delay=4), share=0)
    stamps = pd.date_range("2026-03-01", periods=len(log.x), freq="2s", name="at")
    pd.DataFrame(np.c_[log.x, log.u], stamps, ["T", "Q"]).to_csv(tmp_path / "log.csv")
    flags = ["fit", "log.csv", "--outputs", "T", "--inputs", "Q", "--lags", 1, "--delay", 4]
    lines = [line.split() for line in command(*flags).stdout.splitlines()]
    assert lines.index(["T", "Q", "3", "50", "s", "8", "s"]) < lines.index(["A"])
    (path,) = json.loads(command(*flags, "--json").stdout)["dynamics"]["responses"]
    assert list(path.values()) == pytest.approx(["T", "Q", "settles", 3, 50, 8])
