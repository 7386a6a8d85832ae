"""Logs that are larger than the memory limit give what they give in memory."""

import json
import os
import resource
import subprocess

import numpy as np
import polars as pl
import pytest

import robsid
from plants import coefficients, hidden_log, long_log, spoil

MIB = 2**20
ROWS = 300_000  # With the fit's own arrays, this passes the least limit.


@pytest.fixture(scope="module")
def table():
    x, u, _, _ = long_log(0, ROWS)
    return np.c_[spoil(x, 0), u]


@pytest.fixture(scope="module")
def npy(table, tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "log.npy"
    np.save(path, table)
    return path


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The folder of the temporary files."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def on_disk(path, **options):
    log = robsid.read_log(path, memory="64M", **options)
    with pytest.raises(robsid.InputError, match="needs the log in memory"):
        _ = log.x
    return log


def assert_same_fit(path, lags=1, **options):
    logs = (read(path, **options) for read in (on_disk, robsid.read_log))
    large, small = (robsid.fit(log, lags=lags) for log in logs)
    assert np.array_equal(coefficients(large, True), coefficients(small, True))
    assert np.array_equal(np.hstack(large.scores), np.hstack(small.scores), equal_nan=True)
    assert (large.steps, large.missing_steps) == (small.steps, small.missing_steps)
    assert (large.notices, large.events) == (small.notices, small.events)
    return large


def limited(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


def test_a_log_four_times_a_hard_cap_is_fitted_under_it(tmp_path, command):
    cap = 96 * MIB
    x, u, truth, _ = long_log(1, 1_000_000, n=5, m=2)
    np.save(tmp_path / "part.npy", np.c_[x, u])
    logs = ["part.npy"] * 8
    assert 8 * (tmp_path / "part.npy").stat().st_size > 4 * cap
    words = ["fit", *logs, "--inputs", "6-7", "--json"]
    capped = subprocess.run(
        ["robsid", *words],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=limited(resource.RLIMIT_AS, cap),
    )
    assert capped.returncode == 0, capped.stderr
    result = json.loads(capped.stdout)
    assert result == json.loads(command(*words).stdout)
    np.testing.assert_allclose(result["model"]["A"], truth[:, :5], atol=1e-3)


def test_faults_flags_and_events_are_those_in_memory(npy):
    kinds = {notice.kind for notice in assert_same_fit(npy, inputs=4).notices}
    assert {"frozen", "clipped"} <= kinds


@pytest.mark.parametrize(
    "options",
    [
        {"method": "sum-of-norms", "lags": 2},
        {"method": "l1"},
        {"method": "least-squares", "delay": 3},
        {"lags": "auto"},
        {"constraints": robsid.Constraints(B=[[1], [np.nan], [np.nan]])},
        {"constraints": robsid.Constraints(trusted=np.arange(ROWS) // 1_000 == 100)},
    ],
    ids=str,
)
def test_every_method_gives_the_model_in_memory(npy, options):
    large, small = (
        robsid.fit(read(npy, inputs=4), **options) for read in (on_disk, robsid.read_log)
    )
    assert large.objective == pytest.approx(small.objective, rel=2e-8)
    np.testing.assert_allclose(coefficients(large, True), coefficients(small, True), atol=1e-4)
    assert (large.flagged != small.flagged).sum() <= 2


@pytest.mark.parametrize("layout", ["columns", "transposed", "single"])
def test_every_layout_of_npy_is_read_in_pieces(table, tmp_path, layout):
    values = {"columns": np.asfortranarray(table), "transposed": table.T.copy()}
    np.save(tmp_path / "log.npy", values.get(layout, table.astype(">f4")))
    fit = assert_same_fit(tmp_path / "log.npy", inputs=4, transpose=layout == "transposed")
    assert fit.steps > 0.99 * ROWS


def test_a_state_space_default_is_that_in_memory_and_in_a_fleet(tmp_path):
    np.save(path := tmp_path / "log.npy", np.hstack(hidden_log(0, 2 * ROWS)))
    model = assert_same_fit(path, lags=None, inputs=2).model
    assert model.kind == "state-space"
    np.testing.assert_allclose(model.poles[:2], [0.9, 0.8], atol=0.002)
    (each,) = robsid.fit_each([on_disk(path, inputs=2)])
    assert each.model.to_json() == model.to_json()


def write_fleet(table, path, order):
    """Three machines with dates, a gap and placeholders."""
    row = np.arange(ROWS)
    seconds = (row % 100_000 + 50 * (row % 100_000 > 70_000)).astype("m8[s]")
    frame = pl.DataFrame(np.nan_to_num(table, nan=-999).round(4), ["a", "b", "c", "u"])
    frame = frame.with_columns(
        time=np.datetime64("2026-03-01", "ms") + seconds,
        machine=np.repeat(["p", "q", "r"], 100_000),
    )
    orders = {
        "by machine": frame,
        "taking turns": frame.sort("time", maintain_order=True),
        "newest first": frame.reverse(),
    }
    orders[order].write_csv(path, datetime_format="%F %T")


@pytest.mark.parametrize("order", ["by machine", "taking turns", "newest first"])
def test_text_is_put_in_order_on_disk(table, tmp_path, order):
    write_fleet(table, tmp_path / "log.csv", order)
    fit = assert_same_fit(tmp_path / "log.csv", run="machine", missing=-999)
    assert fit.steps + fit.missing_steps == ROWS - 6


def test_the_command_prints_and_writes_the_same_from_a_pipe(table, tmp_path, command, scratch):
    write_fleet(table, tmp_path / "log.csv", "by machine")
    words = ["--run", "machine", "--missing", "-999", "--trusted", "q: 2026-03-01 00:10:00.."]
    small = command("fit", "log.csv", *words, "--steps", "small.csv")
    text = (tmp_path / "log.csv").read_text()
    more = ["--memory", "64M", "--encoding", "latin1", "--steps", "large.csv"]
    large = command("fit", "-", *words, *more, stdin=text)
    assert large.stderr == small.stderr
    assert large.stdout == small.stdout
    assert (tmp_path / "large.csv").read_bytes() == (tmp_path / "small.csv").read_bytes()
    assert not list(scratch.iterdir())


def test_a_fit_on_disk_is_counted_in_a_fleet_and_refuses_a_report(npy, command, tmp_path):
    (fit,) = robsid.fit_each([on_disk(npy, inputs=4)], lags=1)
    assert fit._repr_html_() is None
    for use in (lambda: fit.report(tmp_path / "r.html"), fit.certify, fit.plot):
        with pytest.raises(robsid.InputError, match="needs the log in memory"):
            use()
    words = ["fit", "--each", npy, "--inputs", 4]
    assert command(*words, "--memory", "64M").stdout == command(*words).stdout


def test_a_log_is_thinned_on_disk(table, tmp_path, command):
    write_fleet(table, tmp_path / "log.csv", "by machine")
    words = ["fit", "log.csv", "--run", "machine", "--missing", "-999", "--every", 3, "--json"]
    assert command(*words, "--memory", "64M").stdout == command(*words).stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--memory 64M --report r.html", "--report needs the log in memory"),
        ("--memory 64M --holdout 0.2", "--holdout needs the log in memory"),
        ("--memory 64M --method l1 --max-norm 9", "l1 with constraints needs the log in memory"),
        ("--memory 64M --lags 100", "401 regressors needs about"),
        ("--memory 1M", "at least 64 MiB"),
        ("--memory lots", "such as 512M"),
    ],
)
def test_what_cannot_keep_to_the_limit_is_refused(npy, command, flags, message):
    assert message in command("fit", npy, "--inputs", 4, *flags.split(), status=2).stderr


def test_a_full_disk_is_named_and_leaves_nothing(npy, tmp_path, scratch):
    done = subprocess.run(
        ["robsid", "fit", npy, "--inputs", "4", "--memory", "64M", "-o", tmp_path / "model.json"],
        capture_output=True,
        text=True,
        preexec_fn=limited(resource.RLIMIT_FSIZE, MIB),
        restore_signals=False,
    )
    assert done.returncode == 1
    assert f"cannot write a temporary file in {scratch}" in done.stderr
    assert list(tmp_path.rglob("*")) == [scratch]


def test_temporary_files_have_no_name_and_ctrl_c_ends_the_fit(scratch, ctrl_c):
    words = ["robsid", "fit", "-", "--memory", "64M"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(b"1.5,2.5\n" * 2 * MIB)
        process.stdin.flush()
        files = f"/proc/{process.pid}/fd"
        assert any(str(scratch) in os.readlink(f"{files}/{fd}") for fd in os.listdir(files))
        assert not list(scratch.iterdir())
        process.send_signal(ctrl_c)
        assert process.wait(60) == 130
