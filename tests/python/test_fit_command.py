"""`robsid fit`, and the frame that all commands share."""

import json
import os
import pty
import signal
import subprocess

import numpy as np
import pandas as pd
import pytest

import robsid

A, B = np.array([[0.5, 0.25], [-0.125, 0.75]]), np.array([[1.0], [-2.0]])


@pytest.fixture
def log(tmp_path):
    """An exact plant with one bad step, which ends at 10:00:40."""
    u = np.random.default_rng(0).normal(size=(80, 1))
    x = np.zeros((80, 2))
    for t in range(79):
        x[t + 1] = A @ x[t] + B @ u[t] + [0, 30 * (t == 39)]
    stamps = pd.date_range("2024-03-01 10:00", periods=80, freq="s", name="at")
    pd.DataFrame(np.c_[x, u], stamps, ["level", "flow", "u"]).to_csv(path := tmp_path / "log.csv")
    return path


def test_summary(command, log):
    lines = [
        line.split() for line in command("fit", log, "--method", "sum-of-norms").stdout.splitlines()
    ]
    assert lines[:2] == [["states", "level,", "flow"], ["inputs", "u"]]
    assert lines[2][:5] == ["time", "at,", "every", "1", "s,"]
    assert ["flow", "-0.125", "0.75"] in lines
    assert lines[-1][:2] + lines[-1][3:] == ["2024-03-01", "10:00:40", "disturbance", "flow"]


def test_json_and_model_file(command, log, tmp_path):
    result = json.loads(
        command(
            "fit", "-", "--method", "l1", "--json", "-o", "m.json", stdin=log.read_text()
        ).stdout
    )
    assert result["model"] == json.loads((tmp_path / "m.json").read_text())
    assert result["objective"] == pytest.approx(30)
    np.testing.assert_allclose(robsid.load(tmp_path / "m.json").A, A, atol=1e-9)


def test_structure_flags_reach_the_fit(command, log):
    flags = ["--lags", 2, "--input-lags", 3, "--delay", 1, "--no-offset", "--threads", 1]
    model = json.loads(
        command("fit", "--inputs", "u", log, *flags, "--method", "least-squares", "-o", "-").stdout
    )
    expected = robsid.fit(log, method="least-squares", lags=2, input_lags=3, delay=1, offset=False)
    np.testing.assert_array_equal(np.c_[model["A"], model["B"]], np.c_[expected.A, expected.B])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "a command is needed"),
        (["fti"], "not a command"),
        (["fit"], "LOG is required"),
        (["fit", "absent.csv"], "absent.csv"),
        (["fit", "."], "directory"),
        (["fit", "log.csv", "--bogus"], "--bogus"),
        (["fit", "log.csv", "--lags", "1.5"], "whole number"),
        (["fit", "log.csv", "--order", "two"], "whole number or auto"),
        (["fit", "log.csv", "--delay", "1,auto"], "whole number or auto"),
        (["fit", "log.csv", "--direct", "maybe"], "yes, no or auto"),
        (["fit", "log.csv", "--method", "magic"], "least-squares"),
        (["fit", "log.csv", "--lags", "90", "-o", "m.json"], "lags"),
        (["fit", "log.csv", "-o", "./log.csv"], "log.csv"),
        (["fit", "log.csv", "-o", "no/folder.json"], "no/folder.json"),
    ],
)
def test_bad_input_gets_status_2_and_changes_nothing(command, log, words, message):
    before = log.read_bytes()
    done = command(*words, status=2)
    assert message in done.stderr
    assert not done.stdout
    assert list(log.parent.iterdir()) == [log]
    assert log.read_bytes() == before


def test_a_closed_pipe_is_no_error_and_the_model_is_saved(log):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        ["robsid", "fit", log, "--method", "l1", "-o", model := log.with_name("m.json")],
        stdout=writer,
        stderr=subprocess.PIPE,
    )
    os.close(writer)
    assert (done.returncode, done.stderr, model.exists()) == (0, b"", True)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")
def test_a_full_device_is_an_error(log):
    with open("/dev/full", "w") as full:
        assert (
            subprocess.run(
                ["robsid", "fit", log], stdout=full, stderr=subprocess.DEVNULL
            ).returncode
            == 1
        )


def test_progress_on_a_terminal_and_ctrl_c(tmp_path):
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        ["robsid", "fit", "-", "-o", tmp_path / "m.json"],
        stdin=subprocess.PIPE,
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        assert b"reading" in os.read(screen, 100)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    os.close(screen)
    assert not list(tmp_path.iterdir())
