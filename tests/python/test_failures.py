"""Closed pipes, full disks, signals, threads and forks."""

import multiprocessing
import os
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import robsid

WRITERS = {
    "model": ["fit", "log.csv", "-o"],
    "report": ["fit", "log.csv", "--report"],
    "steps": ["fit", "log.csv", "--steps"],
    "prediction": ["predict", "model.json", "log.csv", "-o"],
    "simulation": ["simulate", "-o"],
    "tracked model": ["track", "log.csv", "-o"],
}
PRINTERS = [
    ["fit", "log.csv"],
    ["fit", "--each", "log.csv"],
    ["certify", "log.csv"],
    ["validate", "model.json", "log.csv"],
    ["predict", "model.json", "log.csv"],
    ["monitor", "model.json", "log.csv"],
    ["track", "log.csv"],
    ["simulate"],
    ["--help"],
]
LONG_WRITE = ["simulate", "--states", "3", "--steps", "3000000", "-o", "old"]


@pytest.fixture
def folder(command, tmp_path):
    command("simulate", "--states", 2, "--inputs", 1, "--noise", 0.1, "-o", "log.csv")
    command("fit", "log.csv", "-o", "model.json")
    (tmp_path / "old").write_text("old")
    return tmp_path


def start(words, folder, **options):
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen(["robsid", *words], cwd=folder, **options)


def finish(process):
    errors = process.communicate(timeout=60)[1]
    return process.returncode, errors


def finish_unread(words, folder):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        return finish(start(words, folder, stdout=pipe))


def assert_untouched(folder):
    assert (folder / "old").read_text() == "old"
    assert sorted(os.listdir(folder)) == ["log.csv", "model.json", "old"]


@pytest.mark.parametrize("words", PRINTERS, ids=" ".join)
def test_a_closed_pipe_is_no_error_and_a_full_device_is(folder, words):
    status, errors = finish_unread(words, folder)
    assert (status, "robsid:" in errors) == (3 if words[0] == "monitor" else 0, False)
    with open("/dev/full", "w") as full:
        status, errors = finish(start(words, folder, stdout=full))
    assert (status, "No space left" in errors) == (1, True)


def test_a_closed_pipe_does_not_prevent_the_tracked_model(folder):
    words = ["track", "log.csv", "--report-every", "1", "--json", "-o", "old"]
    assert finish_unread(words, folder)[0] == 0
    assert robsid.load(folder / "old").states == ["x1", "x2"]


@pytest.mark.parametrize("output", WRITERS)
def test_a_full_disk_keeps_the_old_file(folder, output):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    status, errors = finish(start([*WRITERS[output], "old"], folder, preexec_fn=limit))
    assert (status, "cannot write" in errors) == (1, True)
    assert_untouched(folder)


def has_unnamed_files(folder):
    try:
        os.close(os.open(folder, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        return False
    return True


def wait_for_writing(process):
    def written():
        with open(f"/proc/{process.pid}/io") as counts:
            return int(counts.read().split()[3])

    while process.poll() is None and written() < 100_000:
        time.sleep(0.002)


@pytest.mark.usefixtures("ctrl_c")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_signal_during_a_write_keeps_the_old_file(folder, name):
    if name == "SIGKILL" and not has_unnamed_files(folder):
        pytest.skip("this file system cannot hide a draft")
    process = start(LONG_WRITE, folder)
    wait_for_writing(process)
    process.send_signal(signal.Signals[name])
    assert finish(process)[0] == (130 if name == "SIGINT" else -signal.SIGKILL)
    assert_untouched(folder)


def test_python_raises_for_a_full_disk():
    model = robsid.fit(np.arange(9.0) ** 2).model
    with pytest.raises(OSError, match="No space left"):
        model.save("/dev/full")


def fitted(seed):
    log = robsid.simulate(robsid.paper_system(3, 1), 20_000, noise=0.1, seed=seed)
    return robsid.fit(log.x, u=log.u, method=["auto", "sum-of-norms"][seed % 2], threads=3).A


def test_threads_and_forked_children_get_the_same_fits():
    alone = [fitted(seed) for seed in range(6)]
    with ThreadPoolExecutor(3) as threads:
        busy = threads.map(fitted, range(6))
        # The children are forked while other threads are inside the library.
        with multiprocessing.get_context("fork").Pool(2) as children:
            forked = children.map_async(fitted, range(6)).get(60)
        np.testing.assert_array_equal(list(busy), alone)
    np.testing.assert_array_equal(forked, alone)


def test_python_may_exit_while_a_daemon_thread_fits_a_fleet(run):
    code = """import threading, time, numpy, robsid
x = numpy.random.default_rng(0).normal(size=(50, 2))
threading.Thread(target=robsid.fit_each, args=([x] * 20_000,), daemon=True).start()
time.sleep(0.2)"""
    run(sys.executable, "-c", code)
