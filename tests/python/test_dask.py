"""Fits on a cluster of separate processes give what `robsid.fit` gives."""

import os
import pickle
import signal
from itertools import pairwise

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from scipy.signal import lfilter

import robsid
from plants import coefficients, hidden_log, long_log, spoil
from robsid.dask._spread_log import SpreadLog

ROWS = 60_000
UNEVEN = (0, 1, 2, 20_000, 0, 0, 3, 9_000, 1, 30_992, 1, 0)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def log():
    x, u, _, _ = long_log(0, ROWS)
    return spoil(x, 0), u


def chunked(values, sizes):
    return da.from_array(values, chunks=(sizes, *values.shape[1:]))


def partitioned(frame, sizes):
    borders = np.cumsum([0, *sizes])
    parts = [dask.delayed(frame.iloc[a:b]) for a, b in pairwise(borders)]
    return dd.from_delayed(parts, meta=frame.iloc[:0])


def fleet_frame(log):
    """Three machines. One changes where a partition ends, and a gap in time lies at another end."""
    row = np.arange(ROWS)
    stamps = pd.Timestamp("2026-03-01") + pd.to_timedelta(row + 9 * (row >= 29_006), unit="s")
    frame = pd.DataFrame(np.c_[log], stamps, ["a", "b", "c", "u"])
    return frame.assign(machine=np.where(row < 20_003, "p", np.where(row < 45_000, "q", "r")))


def assert_same(spread, whole, rounding=1):
    exact = spread.method in ("auto", "least-squares")
    np.testing.assert_allclose(
        coefficients(spread, True),
        coefficients(whole, True),
        atol=1e-10 * rounding if exact else 1e-4,
    )
    assert spread.objective == pytest.approx(whole.objective, rel=2e-8 * rounding)
    assert (spread.steps, spread.missing_steps) == (whole.steps, whole.missing_steps)
    assert (spread.states, spread.inputs) == (whole.states, whole.inputs)
    flags = np.asarray(spread.flagged.compute())
    assert (flags != whole.flagged).sum() <= (0 if exact else 2)
    assert spread.flagged_steps == flags.sum()


@pytest.mark.parametrize("method", ["auto", "sum-of-norms", "l1", "least-squares"])
def test_uneven_tiny_and_empty_partitions(client, log, method):
    x, u = log
    spread = robsid.dask.fit(chunked(x, UNEVEN), u=chunked(u[:-1], 25_000), method=method, lags=2)
    whole = robsid.fit(x, u=u[:-1], method=method, lags=2)
    assert_same(spread, whole)
    assert spread.scores.chunks == (UNEVEN,)
    np.testing.assert_allclose(spread.scores.compute(), whole.scores, rtol=0.02, atol=1e-3)
    assert {notice.kind for notice in spread.notices} == {notice.kind for notice in whole.notices}
    np.testing.assert_allclose(
        spread.model.score(x[:500], u=u[:500]).scores,
        whole.model.score(x[:500], u=u[:500]).scores,
        rtol=0.02,
    )


def test_a_short_log_in_partitions_shorter_than_its_lags(client):
    x, u, _, _ = long_log(1, 120)
    spread = robsid.dask.fit(da.from_array(x, chunks=2), u=chunked(u[:, 0], 7), lags=3, delay=1)
    assert_same(spread, robsid.fit(x, u=u, lags=3, delay=1))


def test_chosen_lags_instruments_and_known_entries(client):
    u, errors = np.random.default_rng(0).standard_normal((2, 40_000))
    noisy = lfilter([0, 0.03], [1, -0.97], u) + 0.03 * errors
    known = robsid.Constraints(B=[[0.03]])
    for options in ({}, {"lags": 1}, {"lags": "auto"}, {"constraints": known}):
        spread = robsid.dask.fit(chunked(noisy, 15_000), u=chunked(u, 15_000), **options)
        assert_same(spread, robsid.fit(noisy, u=u, **options))
        if options == {"lags": 1}:
            assert "noisy-readings" in {notice.kind for notice in spread.notices}


def test_a_state_space_default_is_that_in_memory(client):
    x, u = hidden_log(0, ROWS)
    spread = robsid.dask.fit(chunked(x, UNEVEN), u=chunked(u, UNEVEN))
    assert spread.model.kind == "state-space"
    # Its few Newton steps magnify the rounding of sums that are added in another order.
    assert_same(spread, robsid.fit(x, u=u), rounding=1000)


def test_no_step_crosses_a_run_or_a_gap_at_a_border(client, log):
    frame = fleet_frame(log)
    spread = robsid.dask.fit(partitioned(frame, UNEVEN), run="machine", lags=1)
    assert_same(spread, robsid.fit(frame, run="machine", lags=1))
    assert spread.steps + spread.missing_steps == ROWS - 4
    assert spread.model.sample_time == 1
    assert "1 gap in time" in spread.notices[-1].message
    assert spread.flagged.npartitions == len(UNEVEN)
    assert spread.flagged.compute().index.equals(frame.index)


def test_parquet_files_with_a_sensor_that_starts_late(client, log, tmp_path):
    frame = fleet_frame(log).rename_axis("time").reset_index()
    frame.loc[:25_000, "c"] = np.nan
    dd.from_pandas(frame, npartitions=5).to_parquet(tmp_path)
    files = dd.read_parquet(tmp_path)
    spread = robsid.dask.fit(files, run="machine", inputs="u")
    whole = robsid.fit(frame, run="machine", inputs="u")
    assert_same(spread, whole)
    hit = spread.annotate().query("flagged").compute()
    assert hit["time"].tolist() == frame["time"][whole.flagged].tolist()


def test_flags_pick_rows_of_a_frame_with_known_divisions(client, log):
    frame = fleet_frame(log).drop(columns="machine")
    spread = dd.from_pandas(frame, npartitions=3)
    picked = spread[robsid.dask.fit(spread).flagged].compute()
    assert picked.equals(frame[robsid.fit(frame).flagged])
    with pytest.raises(robsid.InputError, match=r"use robsid\.dask\.fit"):
        robsid.fit(spread)


def test_coarse_stamps_and_a_slower_stretch_give_the_clock_in_memory(client, log):
    row = np.arange(ROWS)
    coarse = row // 1_000 + 5 * (row > 33_500)
    slower = np.cumsum(np.where(row < 45_000, 1, 2))
    for seconds, step in [(coarse, 1e-3), (slower, 1)]:
        stamps = pd.Timestamp("2026-03-01") + pd.to_timedelta(seconds, unit="s")
        frame = pd.DataFrame(np.c_[log], stamps, ["a", "b", "c", "u"])
        spread, whole = robsid.dask.fit(partitioned(frame, [15_000] * 4)), robsid.fit(frame)
        assert_same(spread, whole)
        assert spread.model.sample_time == pytest.approx(step, rel=1e-3)
        assert {own.kind for own in spread.notices} == {own.kind for own in whole.notices}


@pytest.mark.parametrize("rows", [500, 15_000])
def test_a_run_at_another_rate_is_refused(client, log, rows):
    frame = fleet_frame(log)
    slow = np.arange(ROWS) >= ROWS - rows
    frame.index += pd.to_timedelta(np.cumsum(slow) * 400, unit="ms")
    with pytest.raises(robsid.InputError, match="one model needs one sample time"):
        robsid.dask.fit(partitioned(frame.assign(machine=slow * 1), [15_000] * 4), run="machine")


@pytest.mark.filterwarnings("ignore:Sending large graph")
def test_only_sums_and_samples_travel(client):
    received = []
    for rows in (100_000, 1_000_000):
        x, u, _, _ = long_log(3, rows)
        traffic = robsid.dask.fit(chunked(x, rows // 4), u=chunked(u, rows // 4)).traffic
        received.append(traffic.sent + traffic.received)
    assert received[1] < min(1.5 * received[0], x.nbytes / 10)


@pytest.mark.parametrize(("method", "fatal_pass"), [("auto", 22), ("sum-of-norms", 4)])
def test_a_worker_is_killed_in_mid_fit(client, log, monkeypatch, method, fatal_pass):
    exchange, killed = SpreadLog.exchange, []

    def exchange_after_killing(self, request):
        if self.traffic.passes == fatal_pass:
            (holder, *_) = client.who_has(self._parts)[self._parts[0].key]
            killed.append(client.run(os.getpid, workers=[holder])[holder])
            os.kill(killed[0], signal.SIGKILL)
        return exchange(self, request)

    monkeypatch.setattr(SpreadLog, "exchange", exchange_after_killing)
    x, u = log
    spread = robsid.dask.fit(chunked(x, 15_000), u=chunked(u, 15_000), method=method)
    assert killed
    assert_same(spread, robsid.fit(x, u=u, method=method))
    client.wait_for_workers(2)


def test_flags_survive_parts_that_move(client, log):
    x, u = log
    spread = robsid.dask.fit(chunked(x, 15_000), u=chunked(u, 15_000))
    client.retire_workers([min(client.nthreads())], close_workers=False, remove=False)
    assert np.array_equal(spread.flagged.compute(), robsid.fit(x, u=u).flagged)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"every": 2}, "every does not work on a cluster"),
        ({"constraints": robsid.Constraints(trusted=[True])}, "trusted does not work"),
        ({"method": "l1", "constraints": robsid.Constraints(lower=0)}, "with the method l1"),
        ({"u": np.zeros(300)}, "u is a ndarray, but must be one Dask array"),
        ({"u": da.zeros(200)}, "u has 200 rows, but x has 300"),
        ({"lags": 200}, "has 100 usable steps"),
    ],
)
def test_what_does_not_work_is_refused_by_name(client, options, message):
    with pytest.raises(robsid.InputError, match=message):
        robsid.dask.fit(chunked(long_log(4, 300)[0], 100), **options)


def test_what_needs_the_whole_log_is_refused_by_name(client):
    spread = robsid.dask.fit(chunked(long_log(4, 300)[0], 100))
    for name in ("events", "disturbances", "certify", "report"):
        with pytest.raises(AttributeError, match=f"{name} needs the log in one process"):
            getattr(spread, name)
    assert np.array_equal(pickle.loads(pickle.dumps(spread.model)).A, spread.A)


@pytest.mark.parametrize("order", ["newest first", "taking turns", "coming back unsampled"])
def test_rows_out_of_order_are_refused(client, log, order):
    frame = fleet_frame(log)
    if order == "newest first":
        frame = frame.iloc[::-1]
    elif order == "taking turns":
        frame["machine"] = ["p", "q"] * (ROWS // 2)
    else:
        frame.iloc[58_500:58_600, frame.columns.get_loc("machine")] = "p"
    with pytest.raises(robsid.InputError, match="sort the log by 'machine' and then the time"):
        robsid.dask.fit(partitioned(frame, [20_000] * 3), run="machine")
