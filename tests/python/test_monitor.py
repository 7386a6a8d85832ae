import json
import select
import signal
import subprocess

import numpy as np
import pytest

import robsid

PLANT = robsid.Model([[0.8, 0.1], [0, 0.7]], [[1], [0.5]], sample_time=1)


def lines(log, times):
    rows = np.c_[times, log.x, log.u].tolist()
    return ["time,x1,x2,u1\n", *(",".join(map(repr, row)) + "\n" for row in rows)]


@pytest.fixture
def model(command, tmp_path):
    healthy = robsid.simulate(PLANT, 2000, share=0, noise=0.1)
    (tmp_path / "healthy.csv").write_text("".join(lines(healthy, np.arange(2001))))
    command("fit", "healthy.csv", "--lags", 2, "-o", "model.json")
    return robsid.load(tmp_path / "model.json")


def test_the_alarms_are_those_of_score_through_gaps_and_bad_rows(command, tmp_path, model):
    log = robsid.simulate(PLANT, 3000, share=0.02, noise=0.1, seed=1)
    times = np.arange(3001) + 50 * (np.arange(3001) > 1500)
    text = lines(log, times)
    text[701] = "700.0,1.O,2,3\n"
    done = command("monitor", "model.json", "--json", stdin="".join(text), status=3)
    assert "line 702" in done.stderr

    text[701] = "700.0,,,\n"
    (tmp_path / "live.csv").write_text("".join(text))
    expected = model.score(robsid.read_log(tmp_path / "live.csv"))
    events = [json.loads(line) for line in done.stdout.splitlines()]
    alarms = np.zeros(3001, bool)
    for opened, ended in zip(events[::2], events[1::2], strict=True):
        assert (opened["event"], ended["event"], opened["start"]) == (
            "alarm",
            "ended",
            ended["start"],
        )
        rows = slice(ended["start"], ended["end"] + 1)
        alarms[rows] = True
        assert ended["peak"] == pytest.approx(expected.scores[rows].max())
    assert alarms.sum() > 40
    np.testing.assert_array_equal(alarms, expected.alarms)


def test_an_alarm_is_printed_while_the_pipe_is_still_open(tmp_path, model):
    log = robsid.simulate(PLANT, 30, share=0, noise=0.05, seed=2)
    log.x[-1, 1] += 50
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": tmp_path}
    # A test run in the background would otherwise pass on its deafness to Ctrl-C.
    with subprocess.Popen(
        ["env", "--default-signal=INT", "robsid", "monitor", "model.json"], **pipes
    ) as monitor:
        monitor.stdin.writelines(lines(log, np.arange(31)))
        monitor.stdin.flush()
        assert select.select([monitor.stdout], [], [], 60)[0]
        words = monitor.stdout.readline().split()
        assert (words[0], float(words[1]), words[4].strip(",")) == ("ALARM", 30, "x2")
        monitor.send_signal(signal.SIGINT)
        assert monitor.wait(60) in {130, -signal.SIGINT}


def test_silence_means_health(command, model):
    quiet = lines(robsid.simulate(PLANT, 100, share=0, noise=0.05, seed=3), np.arange(101))
    assert command("monitor", "model.json", stdin="".join(quiet)).stdout == ""
    unreadable = quiet[0] + "".join(f"{row},1,2,oops\n" for row in range(20))
    assert command("monitor", "model.json", stdin=unreadable, status=2).stdout == ""


@pytest.mark.usefixtures("model")
def test_a_thinned_model_takes_the_full_stream(command, tmp_path):
    command("fit", "healthy.csv", "--every", 3, "-o", "thin.json")
    log = robsid.simulate(PLANT, 1000, share=0.02, noise=0.1, seed=4)
    times = np.arange(1001) + 50 * (np.arange(1001) > 499)
    (tmp_path / "live.csv").write_text("".join(lines(log, times)))
    thinned, live = robsid.load(tmp_path / "thin.json"), robsid.read_log(tmp_path / "live.csv")
    expected = thinned.score(live)
    output = command("monitor", "thin.json", "live.csv", "--json", status=3).stdout
    opened = [json.loads(line) for line in output.splitlines()[::2]]
    np.testing.assert_allclose(
        [e["peak"] for e in opened], expected.scores[[e["start"] for e in opened]]
    )
    assert thinned.validate(live).flagged == expected.alarms.sum()
    assert np.isfinite(thinned.predict(live)[:9, 0]).nonzero()[0].tolist() == [3, 6]
